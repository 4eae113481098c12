// expect: verified
// args: 4
// why: an inode is allocated exactly while some directory entry names it, and its link count equals the number of such entries.

import gov.nasa.jpf.vm.Verify;

// Argument: N. Runs every sequence of N operations drawn from
// mkdir(v), create(v), link(v), unlink(v) and enter(v), for names v in 1..N, and leave().
// Counted by a breadth-first search on an ordinary JVM, comparing object graphs up to isomorphism:
//   N                2     3     4     5
//   structures      16   143  2030 42357
//   pairs           22   188  2494 49012
// "structures" are those reachable in at most N operations. "pairs" are the distinct (operations done,
// structure) combinations for 0..N operations, which is what exact state matching sees in this driver.
public class ToyFileSystem {
    static final class Inode {
        /** Inode number for each name, 0 where there is none; null in a plain file. */
        int[] entries;
        int parent;
        int links;
    }

    private static final int ROOT = 1;

    private final Inode[] inodes;
    private final int names;
    private int current = ROOT;

    ToyFileSystem(int names) {
        this.names = names;
        inodes = new Inode[names + 2];
        allocate(true);
    }

    private int allocate(boolean directory) {
        int number = ROOT;
        while (inodes[number] != null) {
            number++;
        }
        Inode inode = new Inode();
        inode.links = 1;
        if (directory) {
            inode.entries = new int[names];
            inode.parent = current;
        }
        inodes[number] = inode;
        return number;
    }

    private void make(int name, boolean directory) {
        int[] here = inodes[current].entries;
        if (here[name] == 0) {
            here[name] = allocate(directory);
        }
    }

    /** Gives the lowest-numbered plain file, if there is one, a further name in the current directory. */
    private void link(int name) {
        int[] here = inodes[current].entries;
        for (int number = ROOT; number < inodes.length && here[name] == 0; number++) {
            if (inodes[number] != null && inodes[number].entries == null) {
                here[name] = number;
                inodes[number].links++;
            }
        }
    }

    private void unlink(int name) {
        int[] here = inodes[current].entries;
        Inode inode = inodes[here[name]];
        if (inode == null || hasEntries(inode)) {
            return;
        }
        if (--inode.links == 0) {
            inodes[here[name]] = null;
        }
        here[name] = 0;
    }

    private static boolean hasEntries(Inode inode) {
        for (int name = 0; inode.entries != null && name < inode.entries.length; name++) {
            if (inode.entries[name] != 0) {
                return true;
            }
        }
        return false;
    }

    private void enter(int name) {
        int number = inodes[current].entries[name];
        if (number != 0 && inodes[number].entries != null) {
            current = number;
        }
    }

    private void countNames(int directory, int[] named) {
        for (int number : inodes[directory].entries) {
            if (number != 0) {
                named[number]++;
                if (inodes[number].entries != null) {
                    assert inodes[number].parent == directory && named[number] == 1;
                    countNames(number, named);
                }
            }
        }
    }

    boolean wellFormed() {
        int[] named = new int[inodes.length];
        named[ROOT] = 1;
        countNames(ROOT, named);
        for (int number = 0; number < inodes.length; number++) {
            if (named[number] != (inodes[number] == null ? 0 : inodes[number].links)) {
                return false;
            }
        }
        return inodes[current].entries != null;
    }

    static int moves(int n) {
        return 5 * n + 1;
    }

    void apply(int move, int n) {
        int name = move % n;
        switch (move / n) {
            case 0:
                make(name, true);
                break;
            case 1:
                make(name, false);
                break;
            case 2:
                link(name);
                break;
            case 3:
                unlink(name);
                break;
            case 4:
                enter(name);
                break;
            default:
                current = inodes[current].parent;
        }
    }

    static ToyFileSystem subject;

    /** Loads every class up front, so that states do not differ by which classes a path has used. */
    static void warmUp(int n) {
        ToyFileSystem scratch = new ToyFileSystem(n);
        for (int move = 0; move < moves(n); move++) {
            scratch.apply(move, n);
            assert scratch.wellFormed();
        }
    }

    /** One choice per operation, made in a frame that holds nothing of the operation before it. */
    static void step(int n) {
        subject.apply(Verify.getInt(0, moves(n) - 1), n);
        assert subject.wellFormed();
    }

    public static void main(String[] args) {
        int n = Integer.parseInt(args[0]);
        warmUp(n);
        subject = new ToyFileSystem(n);
        for (int done = 0; done < n; done++) {
            step(n);
        }
    }
}
