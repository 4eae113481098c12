package bogorvm.runtime.files;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import patch.java.io.FileDescriptor_;
import patch.sun.nio.fs.UnixException_;

/** Moves bytes between a channel's file and buffers. The JDK would take them through direct memory. */
public final class Transfers {
    private Transfers() { }

    /** One read, which fills the buffers in turn. Gives -1 at the end of the file. */
    public static int read(FileDescriptor_ descriptor, long position, ByteBuffer... buffers) throws IOException {
        for (ByteBuffer buffer : buffers) {
            if (buffer.isReadOnly()) {
                throw new IllegalArgumentException("Read-only buffer");
            }
        }
        int room = remaining(buffers);
        if (room == 0) {
            return 0;
        }
        byte[] bytes;
        try {
            bytes = descriptor.file().read(position, room);
        } catch (UnixException_ failure) {
            throw Errno.toIo(failure);
        }
        for (int i = 0, done = 0; i < buffers.length && done < bytes.length; i++) {
            int count = Math.min(buffers[i].remaining(), bytes.length - done);
            buffers[i].put(bytes, done, count);
            done += count;
        }
        return bytes.length == 0 ? -1 : bytes.length;
    }

    /** One write of all that the buffers hold. */
    public static int write(FileDescriptor_ descriptor, long position, ByteBuffer... buffers) throws IOException {
        byte[] all = new byte[0];
        int[] ends = new int[buffers.length];
        for (int i = 0; i < buffers.length; i++) {
            // Another thread may move a buffer meanwhile, so each bound is read once.
            int start = buffers[i].position();
            int count = Math.max(buffers[i].limit() - start, 0);
            Host.checkSize((long) all.length + count);
            all = Arrays.copyOf(all, all.length + count);
            buffers[i].get(start, all, all.length - count, count);
            ends[i] = start + count;
        }
        if (all.length == 0) {
            return 0;
        }
        try {
            descriptor.file().write(position, all);
        } catch (UnixException_ failure) {
            throw Errno.toIo(failure);
        }
        for (int i = 0; i < buffers.length; i++) {
            buffers[i].position(ends[i]);
        }
        return all.length;
    }

    /** Copies from a position in one file to where the other is. */
    public static long between(FileDescriptor_ from, long position, long count, FileDescriptor_ to) throws IOException {
        try {
            byte[] bytes = from.file().read(position, (int) Math.min(count, Integer.MAX_VALUE));
            to.file().write(OpenFile.CURRENT, bytes);
            return bytes.length;
        } catch (UnixException_ failure) {
            throw Errno.toIo(failure);
        }
    }

    private static int remaining(ByteBuffer[] buffers) {
        long sum = 0;
        for (ByteBuffer buffer : buffers) {
            sum += buffer.remaining();
        }
        return (int) Math.min(sum, Integer.MAX_VALUE);
    }
}
