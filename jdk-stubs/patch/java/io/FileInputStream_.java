package patch.java.io;

import bogorvm.runtime.files.Node;
import bogorvm.runtime.files.Streams;
import java.io.IOException;

public final class FileInputStream_ {
    private FileDescriptor_ fd;

    private FileInputStream_() { }

    void open0(String path) throws IOException {
        Streams.open(fd, path, Node.READ);
    }

    int read0() throws IOException {
        return Streams.read(fd);
    }

    int readBytes(byte[] bytes, int offset, int length) throws IOException {
        return Streams.read(fd, bytes, offset, length);
    }

    int available0() throws IOException {
        return fd.file().available();
    }

    long skip0(long count) throws IOException {
        long before = position0();
        return Streams.seek(fd, count, true) - before;
    }

    long length0() throws IOException {
        return fd.file().size();
    }

    long position0() throws IOException {
        return Streams.seek(fd, 0, true);
    }

    boolean isRegularFile0(FileDescriptor_ descriptor) {
        try {
            return descriptor.file().type() == Node.FILE;
        } catch (IOException closed) {
            return false;
        }
    }
}
