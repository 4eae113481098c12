package bogorvm.runtime.files;

import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.ClosedDirectoryStreamException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.FileAttributeView;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Set;
import patch.sun.nio.fs.UnixFileSystemProvider_;

/**
 * A folder that is being listed. The JDK's stream takes two descriptors and a read/write lock, which draws on a counter that
 * all threads share, so two threads that walk a few folders would have far too many states. It is made only for the
 * operations that are relative to the folder.
 */
public final class Listing implements SecureDirectoryStream<Path> {
    private final Path path;
    private final OpenFile folder;
    private final Filter<? super Path> filter;
    private final Entries entries = new Entries();

    private volatile boolean isClosed;
    private boolean hasIterator;
    private SecureDirectoryStream<Path> real;

    public Listing(Path path, OpenFile folder, Filter<? super Path> filter) {
        this.path = path;
        this.folder = folder;
        this.filter = filter;
    }

    @Override
    public synchronized Iterator<Path> iterator() {
        if (isClosed || hasIterator) {
            throw new IllegalStateException(isClosed ? "Directory stream is closed" : "Iterator already obtained");
        }
        hasIterator = true;
        return entries;
    }

    @Override
    public synchronized void close() throws IOException {
        isClosed = true;
        if (real != null) {
            real.close();
        }
    }

    private synchronized SecureDirectoryStream<Path> real() {
        if (real == null) {
            if (isClosed) {
                throw new ClosedDirectoryStreamException();
            }
            real = UnixFileSystemProvider_.streamOn(path, folder);
        }
        return real;
    }

    @Override
    public SecureDirectoryStream<Path> newDirectoryStream(Path name, LinkOption... options) throws IOException {
        return real().newDirectoryStream(name, options);
    }

    @Override
    public SeekableByteChannel newByteChannel(Path name, Set<? extends OpenOption> options, FileAttribute<?>... attributes)
            throws IOException {
        return real().newByteChannel(name, options, attributes);
    }

    @Override
    public void deleteFile(Path name) throws IOException {
        real().deleteFile(name);
    }

    @Override
    public void deleteDirectory(Path name) throws IOException {
        real().deleteDirectory(name);
    }

    @Override
    public void move(Path name, SecureDirectoryStream<Path> target, Path newName) throws IOException {
        real().move(name, target, newName);
    }

    /** The JDK's stream takes only its own kind as the target of a move. */
    public static SecureDirectoryStream<Path> unwrap(SecureDirectoryStream<Path> stream) {
        return stream instanceof Listing listing ? listing.real() : stream;
    }

    @Override
    public <V extends FileAttributeView> V getFileAttributeView(Class<V> type) {
        return real().getFileAttributeView(type);
    }

    @Override
    public <V extends FileAttributeView> V getFileAttributeView(Path name, Class<V> type, LinkOption... options) {
        return real().getFileAttributeView(name, type, options);
    }

    private final class Entries implements Iterator<Path> {
        private Path accepted;

        @Override
        public synchronized boolean hasNext() {
            while (accepted == null && !isClosed) {
                String name = folder.nextName();
                if (name == null) {
                    break;
                }
                Path entry = path.resolve(name);
                try {
                    accepted = filter.accept(entry) ? entry : null;
                } catch (IOException failure) {
                    throw new DirectoryIteratorException(failure);
                }
            }
            return accepted != null;
        }

        @Override
        public synchronized Path next() {
            if (!hasNext()) {
                throw new NoSuchElementException();
            }
            Path entry = accepted;
            accepted = null;
            return entry;
        }
    }
}
