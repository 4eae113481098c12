package patch.sun.nio.fs;

import bogorvm.runtime.Library;
import bogorvm.runtime.files.Descriptors;
import bogorvm.runtime.files.Disk;
import bogorvm.runtime.files.Errno;
import bogorvm.runtime.files.Node;
import bogorvm.runtime.files.OpenFile;
import java.nio.charset.StandardCharsets;

/** The system calls of java.nio.file. Each release has some of these, and the others are never called. */
final class UnixNativeDispatcher_ {
    private static final long NANOS_IN_MICRO = 1_000;
    private static final int COPY_BYTES = 1 << 20;

    static { }

    private UnixNativeDispatcher_() { }

    static String text(byte[] bytes) {
        return new String(bytes, StandardCharsets.UTF_8);
    }

    private static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    /** A negative number stands for the working directory. */
    static Disk at(int folder) throws UnixException_ {
        return folder < 0 ? Disk.CURRENT : Descriptors.get(folder).asStart();
    }

    private static boolean follows(int flags) {
        return (flags & UnixConstants_.AT_SYMLINK_NOFOLLOW) == 0;
    }

    private static int openFlags(int flags) {
        int access = flags & (UnixConstants_.O_RDONLY | UnixConstants_.O_WRONLY | UnixConstants_.O_RDWR);
        return (access == UnixConstants_.O_WRONLY ? 0 : Node.READ)
                | (access == UnixConstants_.O_RDONLY ? 0 : Node.WRITE)
                | ((flags & UnixConstants_.O_APPEND) == 0 ? 0 : Disk.APPEND)
                | ((flags & UnixConstants_.O_CREAT) == 0 ? 0 : Disk.CREATE)
                | ((flags & UnixConstants_.O_EXCL) == 0 ? 0 : Disk.EXCLUSIVE)
                | ((flags & UnixConstants_.O_TRUNC) == 0 ? 0 : Disk.TRUNCATE)
                | ((flags & UnixConstants_.O_NOFOLLOW) == 0 ? 0 : Disk.NO_FOLLOW);
    }

    static boolean openatSupported() {
        return true;
    }

    static boolean futimesSupported() {
        return true;
    }

    static boolean futimensSupported() {
        return true;
    }

    static boolean lutimesSupported() {
        return true;
    }

    static boolean fchmodatNoFollowSupported() {
        return false;
    }

    static byte[] getcwd() {
        return bytes("/");
    }

    static byte[] strerror(int number) {
        return bytes(Errno.text(number));
    }

    static int open(UnixPath_ path, int flags, int mode) throws UnixException_ {
        return Descriptors.add(Disk.CURRENT.open(path.onDisk(), openFlags(flags), mode));
    }

    static int openat(int folder, byte[] path, int flags, int mode) throws UnixException_ {
        return Descriptors.add(at(folder).open(text(path), openFlags(flags), mode));
    }

    static int dup(int file) throws UnixException_ {
        return Descriptors.add(Descriptors.get(file));
    }

    static void close0(int file) throws UnixException_ {
        Descriptors.close(file);
    }

    /** Copies the rest of one file to another. */
    static void transfer(int to, int from) throws UnixException_ {
        OpenFile source = Descriptors.get(from);
        OpenFile target = Descriptors.get(to);
        for (byte[] part; (part = source.read(OpenFile.CURRENT, COPY_BYTES)).length > 0; ) {
            target.write(OpenFile.CURRENT, part);
        }
    }

    static long fdopendir(int folder) throws UnixException_ {
        at(folder);
        return folder;
    }

    static byte[] readdir(long folder) throws UnixException_ {
        String name = Descriptors.nextName((int) folder);
        return name == null ? null : bytes(name);
    }

    static void closedir(long folder) throws UnixException_ {
        Descriptors.close((int) folder);
    }

    static void mkdir(UnixPath_ path, int mode) throws UnixException_ {
        Disk.CURRENT.makeFolder(path.onDisk(), mode);
    }

    static void mknod(UnixPath_ path, int mode, long device) throws UnixException_ {
        throw new UnixException_(Errno.EPERM);
    }

    static void link(UnixPath_ existing, UnixPath_ path) throws UnixException_ {
        Disk.CURRENT.makeHardLink(path.onDisk(), existing.onDisk());
    }

    static void symlink(byte[] target, UnixPath_ path) throws UnixException_ {
        Disk.CURRENT.makeSymbolicLink(path.onDisk(), text(target));
    }

    static byte[] readlink(UnixPath_ path) throws UnixException_ {
        return bytes(Disk.CURRENT.readLink(path.onDisk()));
    }

    static byte[] realpath(UnixPath_ path) throws UnixException_ {
        return bytes(Disk.CURRENT.realPath(path.onDisk(), false));
    }

    static void unlink(UnixPath_ path) throws UnixException_ {
        Disk.CURRENT.remove(path.onDisk(), true, false);
    }

    static void rmdir(UnixPath_ path) throws UnixException_ {
        Disk.CURRENT.remove(path.onDisk(), false, true);
    }

    static void unlinkat(int folder, byte[] path, int flags) throws UnixException_ {
        boolean isFolder = (flags & UnixConstants_.AT_REMOVEDIR) != 0;
        at(folder).remove(text(path), !isFolder, isFolder);
    }

    static void rename(UnixPath_ from, UnixPath_ to) throws UnixException_ {
        Disk.CURRENT.rename(from.onDisk(), Disk.CURRENT, to.onDisk());
    }

    static void renameat(int fromFolder, byte[] from, int toFolder, byte[] to) throws UnixException_ {
        at(fromFolder).rename(text(from), at(toFolder), text(to));
    }

    static void stat(UnixPath_ path, UnixFileAttributes_ attributes) throws UnixException_ {
        attributes.fill(Disk.CURRENT.status(path.onDisk(), true));
    }

    static void lstat(UnixPath_ path, UnixFileAttributes_ attributes) throws UnixException_ {
        attributes.fill(Disk.CURRENT.status(path.onDisk(), false));
    }

    static void fstat(int file, UnixFileAttributes_ attributes) throws UnixException_ {
        attributes.fill(Descriptors.get(file).status());
    }

    static void fstatat(int folder, byte[] path, int flags, UnixFileAttributes_ attributes) throws UnixException_ {
        attributes.fill(at(folder).status(text(path), follows(flags)));
    }

    /** Gives the number of the error, or zero. */
    static int stat2(UnixPath_ path, UnixFileAttributes_ attributes) {
        try {
            stat(path, attributes);
            return 0;
        } catch (UnixException_ failure) {
            return failure.errno();
        }
    }

    /** Gives the type, or zero. */
    static int stat(UnixPath_ path) {
        try {
            return Disk.CURRENT.access(path.onDisk(), 0);
        } catch (UnixException_ failure) {
            return 0;
        }
    }

    static boolean exists(UnixPath_ path) {
        return stat(path) != 0;
    }

    static void access$void(UnixPath_ path, int access) throws UnixException_ {
        Disk.CURRENT.access(path.onDisk(), access);
    }

    /** Gives the number of the error, or zero. */
    static int access(UnixPath_ path, int access) {
        try {
            Disk.CURRENT.access(path.onDisk(), access);
            return 0;
        } catch (UnixException_ failure) {
            return failure.errno();
        }
    }

    static void chmod(UnixPath_ path, int mode) throws UnixException_ {
        Disk.CURRENT.attributesOf(path.onDisk(), true).changePermissions(-1, mode);
    }

    static void fchmod(int file, int mode) throws UnixException_ {
        Descriptors.get(file).changePermissions(-1, mode);
    }

    static int fgetxattr(int file, byte[] name, long value, int length) throws UnixException_ {
        throw noExtendedAttributes();
    }

    static void fsetxattr(int file, byte[] name, long value, int length) throws UnixException_ {
        throw noExtendedAttributes();
    }

    private static UnixException_ noExtendedAttributes() {
        Library.assume("the file system has no extended attributes, and so none of DOS");
        return new UnixException_(Errno.ENOTSUP);
    }

    static void chown(UnixPath_ path, int user, int group) throws UnixException_ {
        Disk.CURRENT.attributesOf(path.onDisk(), true).changeOwner(user, group);
    }

    static void lchown(UnixPath_ path, int user, int group) throws UnixException_ {
        Disk.CURRENT.attributesOf(path.onDisk(), false).changeOwner(user, group);
    }

    static void fchown(int file, int user, int group) throws UnixException_ {
        Descriptors.get(file).changeOwner(user, group);
    }

    static void futimens(int file, long accessed, long modified) throws UnixException_ {
        Descriptors.get(file).setTimes(accessed, modified);
    }

    static void futimes(int file, long accessed, long modified) throws UnixException_ {
        futimens(file, accessed * NANOS_IN_MICRO, modified * NANOS_IN_MICRO);
    }

    static void utimensat(int folder, UnixPath_ path, long accessed, long modified, int flags) throws UnixException_ {
        at(folder).attributesOf(path.onDisk(), follows(flags)).setTimes(accessed, modified);
    }

    static void utimes(UnixPath_ path, long accessed, long modified) throws UnixException_ {
        utimensat(-1, path, accessed * NANOS_IN_MICRO, modified * NANOS_IN_MICRO, 0);
    }

    static void lutimes(UnixPath_ path, long accessed, long modified) throws UnixException_ {
        utimensat(-1, path, accessed * NANOS_IN_MICRO, modified * NANOS_IN_MICRO, UnixConstants_.AT_SYMLINK_NOFOLLOW);
    }

    static byte[] getpwuid(int user) {
        Library.assume("one ordinary user, named user, owns all files");
        return bytes(user == 0 ? "root" : "user");
    }

    static byte[] getgrgid(int group) {
        return getpwuid(group);
    }

    /** -1 if there is none. */
    static int getpwnam(String name) {
        return name.equals(text(getpwuid(OpenFile.USER))) ? OpenFile.USER : name.equals("root") ? 0 : -1;
    }

    static int getgrnam(String name) {
        return getpwnam(name);
    }

    static void statvfs(UnixPath_ path, UnixFileStoreAttributes_ attributes) throws UnixException_ {
        Disk.CURRENT.access(path.onDisk(), 0);
        attributes.fill(Disk.space());
    }
}
