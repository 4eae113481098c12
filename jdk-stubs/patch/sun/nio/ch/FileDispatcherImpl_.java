package patch.sun.nio.ch;

import bogorvm.runtime.Library;
import bogorvm.runtime.files.Node;
import bogorvm.runtime.files.Streams;
import bogorvm.runtime.files.Transfers;
import java.io.IOException;
import patch.java.io.FileDescriptor_;

/** What a channel asks of its file, besides reading and writing. */
final class FileDispatcherImpl_ {
    private static final int LOCKED = 0;

    private FileDispatcherImpl_() { }

    static void init() { }

    static void init0() { }

    long seek(FileDescriptor_ descriptor, long position) throws IOException {
        return Streams.seek(descriptor, Math.max(position, 0), position < 0);
    }

    long size(FileDescriptor_ descriptor) throws IOException {
        return descriptor.file().size();
    }

    int available(FileDescriptor_ descriptor) throws IOException {
        return descriptor.file().available();
    }

    boolean isOther(FileDescriptor_ descriptor) throws IOException {
        return descriptor.file().type() == Node.DEVICE;
    }

    int truncate(FileDescriptor_ descriptor, long size) throws IOException {
        Streams.truncate(descriptor, size);
        return 0;
    }

    int force(FileDescriptor_ descriptor, boolean withAttributes) throws IOException {
        descriptor.file();
        return 0;
    }

    /** The system's locks keep out only other processes. Within one, the JDK's own table of locks decides. */
    int lock(FileDescriptor_ descriptor, boolean blocks, long position, long size, boolean isShared) throws IOException {
        descriptor.file();
        Library.assume("no other process locks a file");
        return LOCKED;
    }

    void release(FileDescriptor_ descriptor, long position, long size) { }

    long transferTo(FileDescriptor_ from, long position, long count, FileDescriptor_ to, boolean appends) throws IOException {
        return Transfers.between(from, position, count, to);
    }

    long transferFrom(FileDescriptor_ from, FileDescriptor_ to, long position, long count, boolean appends) {
        return FileChannelImpl_.UNSUPPORTED_CASE;
    }
}
