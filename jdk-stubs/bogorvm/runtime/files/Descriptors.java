package bogorvm.runtime.files;

import java.util.Arrays;
import patch.sun.nio.fs.UnixException_;

/**
 * The numbers by which the JDK's code for java.nio.file holds a folder that it lists, or a file that it copies.
 *
 * <p>Streams and channels have no number here. They hold their file in their FileDescriptor, so that threads which open
 * different files share nothing.
 */
public final class Descriptors {
    /** After the three standard ones. */
    public static final int FIRST = 3;

    private static Descriptor[] table = new Descriptor[0];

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
            table[slot] = new Descriptor(file);
            return FIRST + slot;
        }
    }

    public static OpenFile get(int number) throws UnixException_ {
        synchronized (Tree.LOCK) {
            return find(number).file;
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

    /** The next name in a folder, or null. As in the C library, the first call reads them all. */
    public static String nextName(int number) throws UnixException_ {
        synchronized (Tree.LOCK) {
            Descriptor folder = find(number);
            if (folder.names == null) {
                folder.names = folder.file.list();
            }
            return folder.next < folder.names.length ? folder.names[folder.next++] : null;
        }
    }

    private static Descriptor find(int number) throws UnixException_ {
        int slot = number - FIRST;
        Errno.failIf(slot < 0 || slot >= table.length || table[slot] == null, Errno.EBADF);
        return table[slot];
    }

    private static final class Descriptor {
        final OpenFile file;
        String[] names;
        int next;

        Descriptor(OpenFile file) {
            this.file = file;
        }
    }
}
