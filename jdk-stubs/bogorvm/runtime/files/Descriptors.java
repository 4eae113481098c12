package bogorvm.runtime.files;

import java.util.Arrays;
import patch.sun.nio.fs.UnixException_;

/**
 * The numbers by which the JDK's code for java.nio.file holds a file while it copies it or changes its attributes.
 *
 * <p>Streams, channels and listings have no number here. They hold their file themselves, so that threads which open
 * different files share nothing.
 */
public final class Descriptors {
    /** After the three standard ones. */
    public static final int FIRST = 3;

    private static OpenFile[] table = new OpenFile[0];

    private Descriptors() { }

    /** Gives the least number that is free. */
    public static int add(OpenFile file) {
        synchronized (Tree.LOCK) {
            int slot = 0;
            while (slot < table.length && table[slot] != null) {
                slot++;
            }
            if (slot == table.length) {
                table = Arrays.copyOf(table, slot + 1);
            }
            table[slot] = file;
            return FIRST + slot;
        }
    }

    public static OpenFile get(int number) throws UnixException_ {
        synchronized (Tree.LOCK) {
            return find(number);
        }
    }

    public static void close(int number) throws UnixException_ {
        synchronized (Tree.LOCK) {
            find(number);
            table[number - FIRST] = null;
            int length = table.length;
            while (length > 0 && table[length - 1] == null) {
                length--;
            }
            table = Arrays.copyOf(table, length);
        }
    }

    /** The next name in a folder, or null. */
    public static String nextName(int number) throws UnixException_ {
        synchronized (Tree.LOCK) {
            return find(number).nextName();
        }
    }

    private static OpenFile find(int number) throws UnixException_ {
        int slot = number - FIRST;
        Errno.failIf(slot < 0 || slot >= table.length || table[slot] == null, Errno.EBADF);
        return table[slot];
    }
}
