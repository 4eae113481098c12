package bogorvm.runtime.files;

import bogorvm.runtime.Library;
import java.util.ArrayList;
import java.util.List;

/** The names in a folder. */
final class Folder extends Node {
    /** Operations on names in different buckets do not conflict, so the search need not try both of their orders. */
    private static final int BUCKETS = 32;
    private static final int BLOCK_BYTES = 4096;

    /** Whether it is, or was made in, a folder with a random name. No real machine would have other files in it. */
    final boolean isFresh;
    /** Null for the root, and for the top of a tree of inputs, which lies in the root. */
    Folder parent;
    String name;
    private final Entry[] buckets;

    Folder(int permissions, boolean isFresh) {
        super(FOLDER, permissions, null);
        this.isFresh = isFresh;
        buckets = new Entry[BUCKETS];
    }

    /** A read-only folder of the check's inputs. */
    Folder(String input, Folder parent) {
        super(FOLDER, 0555, input);
        this.parent = parent;
        isFresh = false;
        buckets = null;
    }

    @Override
    long size() {
        return BLOCK_BYTES;
    }

    /** Null if there is none. */
    Node get(String child) {
        if (input != null) {
            String path = pathOf(child);
            if (Host.isFolder(path)) {
                return new Folder(path, this);
            }
            return Host.size(path) < 0 ? null : new RegularFile(0444, path, true);
        }
        for (Entry each = buckets[bucket(child)]; each != null; each = each.next) {
            if (each.name.equals(child)) {
                return each.node;
            }
        }
        return null;
    }

    /** Null removes the name. A chain is kept sorted, so that the order of earlier operations leaves no trace. */
    void put(String child, Node node) {
        int bucket = bucket(child);
        Entry rest = buckets[bucket];
        Entry reversed = null;
        for (; rest != null && rest.name.compareTo(child) <= 0; rest = rest.next) {
            reversed = rest.name.equals(child) ? reversed : new Entry(rest.name, rest.node, reversed);
        }
        rest = node == null ? rest : new Entry(child, node, rest);
        for (; reversed != null; reversed = reversed.next) {
            rest = new Entry(reversed.name, reversed.node, rest);
        }
        buckets[bucket] = rest;
        if (node instanceof Folder folder && folder.input == null) {
            folder.parent = this;
            folder.name = child;
        }
    }

    /** Sorted. */
    String[] names() {
        if (input != null) {
            return Host.list(input);
        }
        List<String> names = new ArrayList<>();
        for (Entry first : buckets) {
            for (Entry each = first; each != null; each = each.next) {
                names.add(each.name);
            }
        }
        names.sort(null);
        return names.toArray(new String[0]);
    }

    /** The same, for the program, which could find other names and another order on a real machine. */
    String[] list() {
        String[] names = names();
        if (names.length > 1) {
            Library.assume("a folder lists its files in the order of their names");
        }
        if (!isFresh && !isOnClassPath()) {
            Library.assume("the machine has no other files in " + path() + " (--copy-in)");
        }
        return names;
    }

    boolean isOnClassPath() {
        return input != null && input.startsWith(Tree.CLASS_PATH);
    }

    /** Whether it is that node, or lies below it. */
    boolean isWithin(Node node) {
        Folder each = this;
        while (each != null && each != node) {
            each = each.parent;
        }
        return each != null;
    }

    String path() {
        if (input != null) {
            return input;
        }
        String path = "";
        for (Folder each = this; each.parent != null; each = each.parent) {
            path = "/" + each.name + path;
        }
        return path.isEmpty() ? "/" : path;
    }

    String pathOf(String child) {
        String path = path();
        return path.equals("/") ? path + child : path + "/" + child;
    }

    /** String.hashCode would write to the string, which other threads may share. */
    private static int bucket(String name) {
        int hash = 0;
        for (int i = 0; i < name.length(); i++) {
            hash = 31 * hash + name.charAt(i);
        }
        return hash & BUCKETS - 1;
    }

    private static final class Entry {
        final String name;
        final Node node;
        final Entry next;

        Entry(String name, Node node, Entry next) {
            this.name = name;
            this.node = node;
            this.next = next;
        }
    }
}
