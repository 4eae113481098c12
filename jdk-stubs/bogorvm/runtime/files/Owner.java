package bogorvm.runtime.files;

import java.io.Closeable;
import java.io.IOException;
import patch.java.io.FileDescriptor_;

/** Closes the file of a channel that belongs to no stream. The JDK would use a cleaner, whose list makes every channel shared. */
public final class Owner implements Closeable {
    private final FileDescriptor_ descriptor;

    public Owner(FileDescriptor_ descriptor) {
        this.descriptor = descriptor;
    }

    @Override
    public void close() throws IOException {
        descriptor.close();
    }
}
