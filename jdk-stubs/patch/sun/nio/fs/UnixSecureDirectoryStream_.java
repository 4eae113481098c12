package patch.sun.nio.fs;

import bogorvm.runtime.files.Listing;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;

final class UnixSecureDirectoryStream_ {
    UnixSecureDirectoryStream_(UnixPath_ path, long listing, int folder, DirectoryStream.Filter<? super Path> filter) { }

    public native void move$original(Path name, SecureDirectoryStream<Path> target, Path newName) throws IOException;

    public void move(Path name, SecureDirectoryStream<Path> target, Path newName) throws IOException {
        move$original(name, Listing.unwrap(target), newName);
    }
}
