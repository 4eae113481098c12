package patch.sun.nio.ch;

import bogorvm.runtime.files.OpenFile;
import bogorvm.runtime.files.Transfers;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import patch.java.io.FileDescriptor_;

/** Sockets and pipes are refused when they are opened, so every descriptor here is a file's. */
final class IOUtil_ {
    static { }

    private IOUtil_() { }

    public static int fdVal(FileDescriptor_ descriptor) {
        return descriptor.fd;
    }

    static int read(FileDescriptor_ descriptor, ByteBuffer buffer, long position, boolean isDirect,
            boolean isAsynchronous, int alignment, NativeDispatcher_ dispatcher) throws IOException {
        return Transfers.read(descriptor, position, buffer);
    }

    static long read(FileDescriptor_ descriptor, ByteBuffer[] buffers, int offset, int length, boolean isDirect,
            boolean isAsynchronous, int alignment, NativeDispatcher_ dispatcher) throws IOException {
        return Transfers.read(descriptor, OpenFile.CURRENT, Arrays.copyOfRange(buffers, offset, offset + length));
    }

    static int write(FileDescriptor_ descriptor, ByteBuffer buffer, long position, boolean isDirect,
            boolean isAsynchronous, int alignment, NativeDispatcher_ dispatcher) throws IOException {
        return Transfers.write(descriptor, position, buffer);
    }

    static long write(FileDescriptor_ descriptor, ByteBuffer[] buffers, int offset, int length, boolean isDirect,
            boolean isAsynchronous, int alignment, NativeDispatcher_ dispatcher) throws IOException {
        return Transfers.write(descriptor, OpenFile.CURRENT, Arrays.copyOfRange(buffers, offset, offset + length));
    }
}
