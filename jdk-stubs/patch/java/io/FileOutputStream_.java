package patch.java.io;

import bogorvm.runtime.files.Disk;
import bogorvm.runtime.files.Node;
import bogorvm.runtime.files.Streams;
import java.io.IOException;

public final class FileOutputStream_ {
    private FileDescriptor_ fd;

    private FileOutputStream_() { }

    void open0(String path, boolean appends) throws IOException {
        Streams.open(fd, path, Node.WRITE | Disk.CREATE | (appends ? Disk.APPEND : Disk.TRUNCATE));
    }

    void write(int value, boolean appends) throws IOException {
        Streams.write(fd, value);
    }

    void writeBytes(byte[] bytes, int offset, int length, boolean appends) throws IOException {
        Streams.write(fd, bytes, offset, length);
    }
}
