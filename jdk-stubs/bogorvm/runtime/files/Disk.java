package bogorvm.runtime.files;

import bogorvm.runtime.Library;
import patch.sun.nio.fs.UnixException_;

/**
 * The system calls on paths, with Linux's results and errors. The JDK's own code for java.io and java.nio.file runs above.
 *
 * <p>All files are ordinary objects in the Java heap, so they are undone, hashed and sent like any other part of a state.
 * Each call is one critical section on {@link Tree#LOCK}, which makes it one step, and lets calls that touch different
 * nodes commute. Other threads can come between any two calls, as they can on a real machine.
 *
 * <p>A section uses nothing that the program can change: its buffers are copied before or after. So the lock orders none
 * of the program's own accesses, and a race on a buffer is still a race.
 *
 * <p>There is one process and one user, a write is never short, and nothing is lost or fails for lack of space.
 */
public final class Disk {
    /** The flags for {@link #open}, beside {@link Node#READ} and {@link Node#WRITE}. */
    public static final int CREATE = 1 << 3;
    public static final int EXCLUSIVE = 1 << 4;
    public static final int TRUNCATE = 1 << 5;
    public static final int APPEND = 1 << 6;
    public static final int NO_FOLLOW = 1 << 7;

    /** The size of the disk, all of which is always reported as free. */
    private static final long BYTES = 1L << 36;
    private static final int UMASK = 0022;
    private static final int PERMISSION_BITS = 07777;
    private static final long NANOS_IN_MILLI = 1_000_000;
    static final long UNTIMED = Long.MIN_VALUE;

    /** The working directory, which is the root. */
    public static final Disk CURRENT = new Disk(null);

    private final Folder start;

    /** Relative paths start at that folder. */
    Disk(Folder start) {
        this.start = start;
    }

    /** A clock in the state multiplies the states, so changes are not timed until the program has asked for a time. */
    static long now() {
        return Host.needsTimes() ? System.currentTimeMillis() * NANOS_IN_MILLI : UNTIMED;
    }

    private Lookup find(String path, boolean followsLink) throws UnixException_ {
        return new Lookup(start, path, followsLink, false);
    }

    public OpenFile open(String path, int flags, int permissions) throws UnixException_ {
        long now = (flags & (CREATE | TRUNCATE)) == 0 ? UNTIMED : now();
        synchronized (Lookup.lock(path)) {
            Lookup found = find(path, (flags & (EXCLUSIVE | NO_FOLLOW)) == 0);
            if ((flags & EXCLUSIVE) != 0 || found.node == null && (flags & CREATE) != 0) {
                found.create(new RegularFile(permissions & PERMISSION_BITS & ~UMASK, null, false), now);
                found.node.touch(now);
                return new OpenFile(found.node, flags);
            }
            Node node = found.existing();
            Errno.failIf(node.type == Node.LINK, Errno.ELOOP);
            Errno.failIf(node.type == Node.FOLDER && (flags & Node.WRITE) != 0, Errno.EISDIR);
            node.require(flags & (Node.READ | Node.WRITE));
            if ((flags & TRUNCATE) != 0 && node instanceof RegularFile file) {
                file.resize(0);
                file.touch(now);
            }
            return new OpenFile(node, flags);
        }
    }

    public Status status(String path, boolean followsLink) throws UnixException_ {
        synchronized (Lookup.lock(path)) {
            return new Status(find(path, followsLink).existing());
        }
    }

    /** Gives the file's type. Unlike {@link #status}, it does not conflict with a write to the file. */
    public int access(String path, int access) throws UnixException_ {
        synchronized (Lookup.lock(path)) {
            Node node = find(path, true).existing();
            node.require(access);
            return node.type;
        }
    }

    public String[] list(String path) throws UnixException_ {
        synchronized (Lookup.lock(path)) {
            Node node = find(path, true).existing();
            Errno.failIf(node.type != Node.FOLDER, Errno.ENOTDIR);
            node.require(Node.READ);
            return ((Folder) node).list();
        }
    }

    public String realPath(String path, boolean isQuiet) throws UnixException_ {
        synchronized (Lookup.lock(path)) {
            Lookup found = new Lookup(start, path, true, isQuiet);
            found.existing();
            return found.realPath();
        }
    }

    public void makeFolder(String path, int permissions) throws UnixException_ {
        long now = now();
        synchronized (Lookup.lock(path)) {
            Lookup found = find(path, false);
            boolean isFresh = found.folder.isFresh || Host.makesTemporaryFile();
            found.create(new Folder(permissions & PERMISSION_BITS & ~UMASK, isFresh), now);
            found.node.touch(now);
        }
    }

    public void makeSymbolicLink(String path, String target) throws UnixException_ {
        Errno.failIf(target.isEmpty(), Errno.ENOENT);
        long now = now();
        synchronized (Lookup.lock(path)) {
            Lookup found = find(path, false);
            found.create(new Node.Link(target), now);
            found.node.touch(now);
        }
    }

    public String readLink(String path) throws UnixException_ {
        synchronized (Lookup.lock(path)) {
            Node node = find(path, false).existing();
            Errno.failIf(node.type != Node.LINK, Errno.EINVAL);
            return ((Node.Link) node).target;
        }
    }

    public void makeHardLink(String path, String existing) throws UnixException_ {
        long now = now();
        synchronized (Tree.LOCK) {
            Node node = find(existing, false).existing();
            Lookup found = find(path, false);
            Errno.failIf(found.node != null, Errno.EEXIST);
            Errno.failIf(node.device() != found.folder.device(), Errno.EXDEV);
            Errno.failIf(node.type == Node.FOLDER, Errno.EPERM);
            found.create(node, now);
            node.links++;
        }
    }

    /** Removes an empty folder, or the name of anything else, if that kind is allowed. */
    public void remove(String path, boolean allowsFile, boolean allowsFolder) throws UnixException_ {
        long now = now();
        synchronized (Lookup.lock(path)) {
            Lookup found = find(path, false);
            Node node = found.existing();
            Errno.failIf(found.name == null, allowsFolder ? Errno.EINVAL : Errno.EISDIR);
            found.requireWritableFolder();
            checkRemovable(node, allowsFile, allowsFolder);
            found.set(null, now);
            node.links--;
        }
    }

    private static void checkRemovable(Node node, boolean allowsFile, boolean allowsFolder) throws UnixException_ {
        if (node instanceof Folder folder) {
            Errno.failIf(!allowsFolder, Errno.EISDIR);
            Errno.failIf(folder.input != null, Errno.EBUSY);
            Errno.failIf(folder.names().length > 0, Errno.ENOTEMPTY);
        } else {
            Errno.failIf(!allowsFile, Errno.ENOTDIR);
        }
    }

    /** Replaces what is at the new path, which is relative to {@code other}, in the same step. */
    public void rename(String oldPath, Disk other, String newPath) throws UnixException_ {
        long now = now();
        synchronized (Tree.LOCK) {
            Lookup from = find(oldPath, false);
            Lookup to = other.find(newPath, false);
            Errno.failIf(from.folder.device() != to.folder.device(), Errno.EXDEV);
            Errno.failIf(from.name == null || to.name == null, Errno.EBUSY);
            Node moved = from.existing();
            Node replaced = to.node;
            if (moved == replaced) {
                return;
            }
            Errno.failIf(to.folder.isWithin(moved), Errno.EINVAL);
            Errno.failIf(from.folder.isWithin(replaced), Errno.ENOTEMPTY);
            from.requireWritableFolder();
            to.requireWritableFolder();
            Errno.failIf(moved.input != null, Errno.EBUSY);
            if (replaced != null) {
                checkRemovable(replaced, moved.type != Node.FOLDER, moved.type == Node.FOLDER);
                replaced.links--;
            }
            from.set(null, now);
            to.set(moved, now);
        }
    }

    /** A handle through which to change a node's attributes, which needs no permission to read or write it. */
    public OpenFile attributesOf(String path, boolean followsLink) throws UnixException_ {
        synchronized (Lookup.lock(path)) {
            return new OpenFile(find(path, followsLink).existing(), 0);
        }
    }

    public static long space() {
        Library.assume("the disk has 64 GiB, and is never reported as used");
        return BYTES;
    }

    public static int longestName() {
        return Lookup.MAX_NAME_BYTES;
    }
}
