package bogorvm.runtime.files;

import java.nio.charset.StandardCharsets;
import patch.sun.nio.fs.UnixException_;

/** An inode: a file, folder, symbolic link or device, whatever names it has. {@link Tree#LOCK} guards what can change. */
public abstract class Node {
    public static final int READ = 4;
    public static final int WRITE = 2;
    public static final int EXECUTE = 1;

    /** The types, as bits of a mode. */
    public static final int DEVICE = 0020000;
    public static final int FOLDER = 0040000;
    public static final int FILE = 0100000;
    public static final int LINK = 0120000;

    /** When every run starts, in nanoseconds since 1970. */
    private static final long START = 1_704_067_200_000_000_000L;
    private static final int OWNER_SHIFT = 6;

    final int type;
    /** Its path, if it is among the read-only inputs. Each lookup makes such a node anew, so it is never shared. */
    final String input;
    int permissions;
    int links = 1;
    long modified = START;
    long accessed = START;

    Node(int type, int permissions, String input) {
        this.type = type;
        this.permissions = permissions;
        this.input = input;
    }

    abstract long size();

    /** The program runs as an ordinary user, who owns everything. */
    final void require(int access) throws UnixException_ {
        Errno.failIf(input != null && (access & WRITE) != 0, Errno.EROFS);
        Errno.failIf((permissions >> OWNER_SHIFT & access) != access, Errno.EACCES);
    }

    /** Takes what {@link Disk#now} has given. */
    final void touch(long now) {
        if (now != Disk.UNTIMED) {
            modified = now;
        }
    }

    /** It is made up only when asked for, since numbering files as they are made would tell equal states apart. */
    public final long number() {
        if (input == null) {
            return System.identityHashCode(this);
        }
        long hash = 0;
        for (int i = 0; i < input.length(); i++) {
            hash = (hash + input.charAt(i)) * 0x9E3779B97F4A7C15L;
            hash ^= hash >>> Integer.SIZE;
        }
        return hash & Long.MAX_VALUE;
    }

    public final boolean isSameAs(Node other) {
        return this == other || input != null && input.equals(other.input);
    }

    /** The inputs count as a device of their own. */
    public final long device() {
        return input == null ? 1 : 2;
    }

    static final class Link extends Node {
        final String target;

        Link(String target) {
            super(LINK, 0777, null);
            this.target = target;
        }

        @Override
        long size() {
            return target.getBytes(StandardCharsets.UTF_8).length;
        }
    }

    /** It drops what is written, and gives random bytes or none. */
    static final class Device extends Node {
        final boolean isRandom;

        Device(boolean isRandom) {
            super(DEVICE, 0666, null);
            this.isRandom = isRandom;
        }

        @Override
        long size() {
            return 0;
        }
    }
}
