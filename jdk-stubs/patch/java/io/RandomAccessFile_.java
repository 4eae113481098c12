package patch.java.io;

import bogorvm.runtime.files.Disk;
import bogorvm.runtime.files.Node;
import bogorvm.runtime.files.Streams;
import java.io.IOException;

public final class RandomAccessFile_ {
    private static final int READ_AND_WRITE = 2;

    private FileDescriptor_ fd;

    private RandomAccessFile_() { }

    void open0(String path, int mode) throws IOException {
        Streams.open(fd, path, (mode & READ_AND_WRITE) == 0 ? Node.READ : Node.READ | Node.WRITE | Disk.CREATE);
    }

    int read0() throws IOException {
        return Streams.read(fd);
    }

    int readBytes(byte[] bytes, int offset, int length) throws IOException {
        return Streams.read(fd, bytes, offset, length);
    }

    void write0(int value) throws IOException {
        Streams.write(fd, value);
    }

    void writeBytes(byte[] bytes, int offset, int length) throws IOException {
        Streams.write(fd, bytes, offset, length);
    }

    public long getFilePointer() throws IOException {
        return Streams.seek(fd, 0, true);
    }

    void seek0(long position) throws IOException {
        Streams.seek(fd, position, false);
    }

    public long length() throws IOException {
        return fd.file().size();
    }

    public void setLength(long length) throws IOException {
        long position = getFilePointer();
        Streams.truncate(fd, length);
        if (position > length) {
            seek0(length);
        }
    }
}
