package patch.sun.nio.fs;

import bogorvm.runtime.files.Descriptors;
import bogorvm.runtime.files.Disk;
import bogorvm.runtime.files.Errno;
import bogorvm.runtime.files.Listing;
import bogorvm.runtime.files.Node;
import bogorvm.runtime.files.OpenFile;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.util.Objects;

public final class UnixFileSystemProvider_ {
    private UnixFileSystemProvider_() { }

    public DirectoryStream<Path> newDirectoryStream(Path path, DirectoryStream.Filter<? super Path> filter) throws IOException {
        UnixPath_ own = UnixPath_.toUnixPath(path);
        Objects.requireNonNull(filter);
        try {
            OpenFile folder = Disk.CURRENT.open(own.onDisk(), Node.READ, 0);
            folder.asStart();
            return new Listing(path, folder, filter);
        } catch (UnixException_ failure) {
            throw failure.errno() == Errno.ENOTDIR ? new NotDirectoryException(path.toString()) : failure.asIOException(own);
        }
    }

    /** The JDK's own stream for a folder that is open already. */
    @SuppressWarnings("unchecked")
    public static SecureDirectoryStream<Path> streamOn(Path path, OpenFile folder) {
        Object stream = new UnixSecureDirectoryStream_(
                UnixPath_.toUnixPath(path), Descriptors.add(folder), Descriptors.add(folder), null);
        return (SecureDirectoryStream<Path>) stream;
    }
}
