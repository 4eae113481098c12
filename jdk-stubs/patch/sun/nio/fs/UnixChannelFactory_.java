package patch.sun.nio.fs;

import bogorvm.runtime.VM;
import bogorvm.runtime.files.Disk;
import bogorvm.runtime.files.Errno;
import bogorvm.runtime.files.Node;
import patch.java.io.FileDescriptor_;

final class UnixChannelFactory_ {
    private UnixChannelFactory_() { }

    /** Some releases also pass a path for the security manager. */
    static FileDescriptor_ open(int folder, UnixPath_ path, String checked, Flags flags, int mode) throws UnixException_ {
        return open(folder, path, flags, mode);
    }

    /** The JDK's version goes through a descriptor's number, which a channel's file does not have. */
    static FileDescriptor_ open(int folder, UnixPath_ path, Flags flags, int mode) throws UnixException_ {
        if (flags.direct) {
            throw VM.refuse("the program opens a file for direct I/O, which has no model");
        }
        Disk disk = UnixNativeDispatcher_.at(folder);
        String name = folder < 0 ? path.onDisk() : UnixNativeDispatcher_.text(path.asByteArray());
        int bits = bitsOf(flags);
        FileDescriptor_ descriptor = new FileDescriptor_();
        try {
            descriptor.hold(disk.open(name, bits, mode));
        } catch (UnixException_ failure) {
            boolean metLink = failure.errno() == Errno.ELOOP && (bits & Disk.NO_FOLLOW) != 0;
            throw metLink ? new UnixException_(failure.getMessage() + " (NOFOLLOW_LINKS specified)") : failure;
        }
        if (flags.deleteOnClose) {
            try {
                disk.remove(name, true, false);
            } catch (UnixException_ ignored) {
                // The option promises only an attempt.
            }
        }
        return descriptor;
    }

    private static int bitsOf(Flags flags) {
        int bits = (flags.read ? Node.READ : 0) | (flags.noFollowLinks || flags.deleteOnClose ? Disk.NO_FOLLOW : 0);
        if (flags.write) {
            bits |= Node.WRITE | (flags.append ? Disk.APPEND : 0) | (flags.truncateExisting ? Disk.TRUNCATE : 0);
            bits |= flags.createNew ? Disk.CREATE | Disk.EXCLUSIVE : flags.create ? Disk.CREATE : 0;
        }
        return bits;
    }

    static final class Flags {
        boolean read;
        boolean write;
        boolean append;
        boolean truncateExisting;
        boolean noFollowLinks;
        boolean create;
        boolean createNew;
        boolean deleteOnClose;
        boolean direct;
    }
}
