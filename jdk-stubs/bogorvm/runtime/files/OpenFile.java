package bogorvm.runtime.files;

import bogorvm.runtime.Entropy;
import patch.sun.nio.fs.UnixException_;

/** The system calls on an open file, each of which is one step. Byte arrays that go in or out are private to the caller. */
public final class OpenFile {
    /** In place of a position: the file's own, which then moves on. */
    public static final long CURRENT = -1;
    /** The number of the only user, and of that user's group. */
    public static final int USER = 1000;

    /** Linux too gives no more than it likes of a device at once. */
    private static final int MAX_RANDOM_BYTES = 1 << 25;

    public final Node node;
    private final int flags;
    private long position;
    /** Those of a folder that is being listed. */
    private String[] names;

    OpenFile(Node node, int flags) {
        this.node = node;
        this.flags = flags;
    }

    private Object lock() {
        return node.input == null ? Tree.LOCK : this;
    }

    public boolean appends() {
        return (flags & Disk.APPEND) != 0;
    }

    public int type() {
        return node.type;
    }

    /** Empty at the end of the file. */
    public byte[] read(long at, int length) throws UnixException_ {
        Errno.failIf((flags & Node.READ) == 0, Errno.EBADF);
        Errno.failIf(node.type == Node.FOLDER, Errno.EISDIR);
        if (node instanceof Node.Device device) {
            return Entropy.fill(new byte[device.isRandom ? Math.min(length, MAX_RANDOM_BYTES) : 0]);
        }
        synchronized (lock()) {
            byte[] bytes = ((RegularFile) node).read(at == CURRENT ? position : at, length);
            if (at == CURRENT) {
                position += bytes.length;
            }
            return bytes;
        }
    }

    public void write(long at, byte[] bytes) throws UnixException_ {
        Errno.failIf((flags & Node.WRITE) == 0, Errno.EBADF);
        if (!(node instanceof RegularFile file) || bytes.length == 0) {
            return;
        }
        long now = Disk.now();
        synchronized (lock()) {
            // On Linux, a file that is open for appending is appended to even by a write that names a position.
            long start = appends() ? file.size() : at == CURRENT ? position : at;
            file.write(start, bytes);
            file.touch(now);
            if (at == CURRENT) {
                position = start + bytes.length;
            }
        }
    }

    /** Gives the new position. That of a device stays at zero. */
    public long seek(long offset, boolean isRelative) throws UnixException_ {
        if (node.type == Node.DEVICE) {
            return 0;
        }
        synchronized (lock()) {
            long target = isRelative ? position + offset : offset;
            Errno.failIf(target < 0, Errno.EINVAL);
            if (target != position) {
                position = target;
            }
            return target;
        }
    }

    public long size() {
        synchronized (lock()) {
            return node.size();
        }
    }

    public int available() {
        synchronized (lock()) {
            return (int) Math.min(Math.max(node.size() - position, 0), Integer.MAX_VALUE);
        }
    }

    public void truncate(long size) throws UnixException_ {
        Errno.failIf(size < 0 || (flags & Node.WRITE) == 0 || node.type != Node.FILE, Errno.EINVAL);
        long now = Disk.now();
        synchronized (lock()) {
            ((RegularFile) node).resize(size);
            node.touch(now);
        }
    }

    public Status status() {
        synchronized (lock()) {
            return new Status(node);
        }
    }

    /** Clears some bits of the permissions, and then sets some. */
    public void changePermissions(int cleared, int set) throws UnixException_ {
        requireChangeable();
        synchronized (lock()) {
            node.permissions = (node.permissions & ~cleared | set) & 07777;
        }
    }

    /** An ordinary user cannot give a file away. -1 leaves the user or the group as it is. */
    public void changeOwner(int user, int group) throws UnixException_ {
        requireChangeable();
        Errno.failIf(user != -1 && user != USER || group != -1 && group != USER, Errno.EPERM);
    }

    /** In nanoseconds since 1970. */
    public void setTimes(long accessed, long modified) throws UnixException_ {
        requireChangeable();
        synchronized (lock()) {
            node.accessed = accessed;
            node.modified = modified;
        }
    }

    private void requireChangeable() throws UnixException_ {
        Errno.failIf(node.input != null, Errno.EROFS);
    }

    /** The calls on paths that are relative to this folder. */
    public Disk asStart() throws UnixException_ {
        Errno.failIf(node.type != Node.FOLDER, Errno.ENOTDIR);
        return new Disk((Folder) node);
    }

    /** The next name in a folder, or null. As in the C library, the first call reads them all. */
    String nextName() {
        if (names == null) {
            synchronized (lock()) {
                names = ((Folder) node).list();
            }
        }
        return position < names.length ? names[(int) position++] : null;
    }
}
