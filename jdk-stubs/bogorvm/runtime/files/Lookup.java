package bogorvm.runtime.files;

import java.nio.charset.StandardCharsets;
import patch.sun.nio.fs.UnixException_;

/** Where a path leads. There is nothing above the root, so no path leaves the program's own files. */
final class Lookup {
    static final int MAX_NAME_BYTES = 255;
    private static final int MAX_PATH_BYTES = 4095;
    private static final int MAX_LINKS = 40;

    /** The folder that holds the last name. */
    Folder folder;
    /** Null if the path is the root, or ends in a dot or two. */
    String name;
    /** Null if the folder has no such name. */
    Node node;

    private final boolean isQuiet;

    /**
     * A relative path starts at {@code start}, or at the root if that is null. The caller holds {@link #lock}.
     *
     * @param isQuiet whether the result is the same on a machine that has more files, so that nothing is assumed
     */
    Lookup(Folder start, String path, boolean followsLastLink, boolean isQuiet) throws UnixException_ {
        this.isQuiet = isQuiet;
        Errno.failIf(path.isEmpty(), Errno.ENOENT);
        checkLength(path, MAX_PATH_BYTES);
        String top = topOfInputs(path);
        if (top != null) {
            node = new Folder(top, null);
        } else {
            node = start == null || path.startsWith("/") ? Tree.ROOT : start;
        }
        folder = (Folder) node;
        walk(top == null ? path : path.substring(top.length()), followsLastLink);
    }

    /** What guards the nodes on a path. The inputs never change, so threads that use them need not meet. */
    static Object lock(String path) {
        return topOfInputs(path) == null ? Tree.LOCK : new Object();
    }

    /** Null unless the path cannot leave the read-only inputs. */
    private static String topOfInputs(String path) {
        String top = path.startsWith(Tree.CLASS_PATH) ? Tree.CLASS_PATH : Tree.JDK;
        return path.startsWith(top) && path.startsWith("/", top.length()) && !path.contains("..") ? top : null;
    }

    private void walk(String path, boolean followsLastLink) throws UnixException_ {
        String rest = path;
        int links = 0;
        while (!rest.isEmpty()) {
            int slash = rest.indexOf('/');
            String next = slash < 0 ? rest : rest.substring(0, slash);
            if (node == null && !next.isEmpty()) {
                throw absent(name + "/" + rest);
            }
            rest = slash < 0 ? "" : rest.substring(slash + 1);
            if (next.isEmpty()) {
                continue;
            }
            enter(next);
            if (node instanceof Node.Link link && (followsLastLink || slash >= 0)) {
                Errno.failIf(++links > MAX_LINKS, Errno.ELOOP);
                rest = slash < 0 ? link.target : link.target + "/" + rest;
                node = link.target.startsWith("/") ? Tree.ROOT : folder;
                name = null;
            }
        }
    }

    private void enter(String next) throws UnixException_ {
        Errno.failIf(node.type != Node.FOLDER, Errno.ENOTDIR);
        folder = (Folder) node;
        folder.require(Node.EXECUTE);
        checkLength(next, MAX_NAME_BYTES);
        name = next.equals(".") || next.equals("..") ? null : next;
        if (name != null) {
            node = folder.get(name);
        } else if (next.equals("..")) {
            node = folder.parent == null ? Tree.ROOT : folder.parent;
        }
    }

    private static void checkLength(String text, int mostBytes) throws UnixException_ {
        // No char takes more than three bytes.
        boolean fits = text.length() <= mostBytes / 3 || text.getBytes(StandardCharsets.UTF_8).length <= mostBytes;
        Errno.failIf(!fits, Errno.ENAMETOOLONG);
    }

    Node existing() throws UnixException_ {
        if (node == null) {
            throw absent(name);
        }
        return node;
    }

    private UnixException_ absent(String below) {
        assumeAbsent(below);
        return new UnixException_(Errno.ENOENT);
    }

    private void assumeAbsent(String below) {
        if (!isQuiet && !folder.isFresh && !folder.isOnClassPath()) {
            Host.assumeAbsent(folder.pathOf(below));
        }
    }

    /** Absolute, and without links or dots. */
    String realPath() {
        return name == null ? ((Folder) node).path() : folder.pathOf(name);
    }

    /** Gives the last name to a node. */
    void create(Node created, long now) throws UnixException_ {
        Errno.failIf(node != null, Errno.EEXIST);
        requireWritableFolder();
        assumeAbsent(name);
        set(created, now);
    }

    void requireWritableFolder() throws UnixException_ {
        Errno.failIf(folder.links == 0, Errno.ENOENT);
        folder.require(Node.WRITE);
    }

    /** Null removes the last name. */
    void set(Node replacement, long now) {
        folder.put(name, replacement);
        folder.touch(now);
        node = replacement;
    }
}
