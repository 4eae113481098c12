package patch.sun.nio.ch;

import bogorvm.runtime.VM;
import bogorvm.runtime.files.Owner;
import bogorvm.runtime.files.Transfers;
import java.io.Closeable;
import java.io.IOException;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;
import patch.java.io.FileDescriptor_;

final class FileChannelImpl_ {
    /** Makes the JDK try its next way of transferring bytes. The last goes through a buffer in the heap. */
    static final int UNSUPPORTED_CASE = -6;

    private FileChannelImpl_() { }

    // Releases differ in the parameters of this method.
    public static native FileChannel open$original(FileDescriptor_ file, String path, boolean reads, boolean writes,
            boolean isDirect, Object parent);

    public static FileChannel open(FileDescriptor_ file, String path, boolean reads, boolean writes,
            boolean isDirect, Object parent) {
        return open$original(file, path, reads, writes, isDirect, parent == null ? new Owner(file) : parent);
    }

    public static native FileChannel open$original(FileDescriptor_ file, String path, boolean reads, boolean writes,
            boolean isDirect, Closeable parent);

    public static FileChannel open(FileDescriptor_ file, String path, boolean reads, boolean writes,
            boolean isDirect, Closeable parent) {
        return open$original(file, path, reads, writes, isDirect, parent == null ? new Owner(file) : parent);
    }

    public static native FileChannel open$original(FileDescriptor_ file, String path, boolean reads, boolean writes,
            boolean syncs, boolean isDirect, Closeable parent);

    public static FileChannel open(FileDescriptor_ file, String path, boolean reads, boolean writes,
            boolean syncs, boolean isDirect, Closeable parent) {
        return open$original(file, path, reads, writes, syncs, isDirect, parent == null ? new Owner(file) : parent);
    }

    public MappedByteBuffer map(FileChannel.MapMode mode, long position, long size) {
        throw VM.refuse("the program maps a file into memory, which has no model; read it through its channel");
    }

    static int maxDirectTransferSize0() {
        return Integer.MAX_VALUE;
    }

    long transferTo0(FileDescriptor_ from, long position, long count, FileDescriptor_ to) throws IOException {
        return Transfers.between(from, position, count, to);
    }

    long transferToTrustedChannel(long position, long count, WritableByteChannel target) {
        return UNSUPPORTED_CASE;
    }

    native long transferFromArbitraryChannel(ReadableByteChannel source, long position, long count) throws IOException;

    long transferFromFileChannel(FileChannelImpl_ source, long position, long count) throws IOException {
        return transferFromArbitraryChannel((ReadableByteChannel) (Object) source, position, count);
    }
}
