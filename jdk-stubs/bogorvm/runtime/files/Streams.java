package bogorvm.runtime.files;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Arrays;
import patch.java.io.FileDescriptor_;
import patch.sun.nio.fs.UnixException_;

/** What FileInputStream, FileOutputStream and RandomAccessFile ask of a file, with the exceptions of java.io. */
public final class Streams {
    private Streams() { }

    public static void open(FileDescriptor_ descriptor, String path, int flags) throws FileNotFoundException {
        try {
            OpenFile file = Disk.CURRENT.open(path, flags, 0666);
            Errno.failIf(file.type() == Node.FOLDER, Errno.EISDIR);
            descriptor.hold(file);
        } catch (UnixException_ failure) {
            throw new FileNotFoundException(path + " (" + Errno.text(failure.errno()) + ")");
        }
    }

    public static int read(FileDescriptor_ descriptor) throws IOException {
        byte[] one = new byte[1];
        return read(descriptor, one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    public static int read(FileDescriptor_ descriptor, byte[] bytes, int offset, int length) throws IOException {
        checkRange(bytes, offset, length);
        if (length == 0) {
            return 0;
        }
        try {
            byte[] found = descriptor.file().read(OpenFile.CURRENT, length);
            System.arraycopy(found, 0, bytes, offset, found.length);
            return found.length == 0 ? -1 : found.length;
        } catch (UnixException_ failure) {
            throw Errno.toIo(failure);
        }
    }

    public static void write(FileDescriptor_ descriptor, int value) throws IOException {
        write(descriptor, new byte[] {(byte) value}, 0, 1);
    }

    public static void write(FileDescriptor_ descriptor, byte[] bytes, int offset, int length) throws IOException {
        checkRange(bytes, offset, length);
        if (length == 0) {
            return;
        }
        byte[] copy = Arrays.copyOfRange(bytes, offset, offset + length);
        try {
            descriptor.file().write(OpenFile.CURRENT, copy);
        } catch (UnixException_ failure) {
            throw Errno.toIo(failure);
        }
    }

    /** Gives the new position. */
    public static long seek(FileDescriptor_ descriptor, long offset, boolean isRelative) throws IOException {
        try {
            return descriptor.file().seek(offset, isRelative);
        } catch (UnixException_ failure) {
            throw Errno.toIo(failure);
        }
    }

    public static void truncate(FileDescriptor_ descriptor, long size) throws IOException {
        try {
            descriptor.file().truncate(size);
        } catch (UnixException_ failure) {
            throw Errno.toIo(failure);
        }
    }

    private static void checkRange(byte[] bytes, int offset, int length) {
        if (bytes.length - offset < length || offset < 0 || length < 0) {
            throw new IndexOutOfBoundsException();
        }
    }
}
