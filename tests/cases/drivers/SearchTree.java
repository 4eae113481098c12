// expect: verified
// args: 4
// why: insertion and removal keep the keys ordered and the size exact.

import gov.nasa.jpf.vm.Verify;

// Argument: N. Runs every sequence of N operations drawn from
// add(v) and remove(v), v in 1..N.
// Counted by a breadth-first search on an ordinary JVM, comparing object graphs up to isomorphism:
//   N                 2      3      4      5      6      7      8      9
//   structures        5     15     51    188    731   2950  12235  51822
//   pairs             9     30    111    443   1859   8067  35835 161937
// "structures" are those reachable in at most N operations. "pairs" are the distinct (operations done,
// structure) combinations for 0..N operations, which is what exact state matching sees in this driver.
// The structures also have a closed form: the sum over k of C(N, k) times the k-th Catalan number.
public class SearchTree {
    static final class Node {
        int key;
        Node smaller;
        Node larger;
    }

    private Node root;
    private int size;

    private Node with(Node tree, int key) {
        if (tree == null) {
            tree = new Node();
            tree.key = key;
            size++;
        } else if (key < tree.key) {
            tree.smaller = with(tree.smaller, key);
        } else if (key > tree.key) {
            tree.larger = with(tree.larger, key);
        }
        return tree;
    }

    private Node without(Node tree, int key) {
        if (tree == null) {
            return null;
        }
        if (key < tree.key) {
            tree.smaller = without(tree.smaller, key);
        } else if (key > tree.key) {
            tree.larger = without(tree.larger, key);
        } else if (tree.smaller == null || tree.larger == null) {
            size--;
            return tree.smaller == null ? tree.larger : tree.smaller;
        } else {
            Node successor = tree.larger;
            while (successor.smaller != null) {
                successor = successor.smaller;
            }
            tree.key = successor.key;
            tree.larger = without(tree.larger, successor.key);
        }
        return tree;
    }

    private boolean contains(int key) {
        Node at = root;
        while (at != null && at.key != key) {
            at = key < at.key ? at.smaller : at.larger;
        }
        return at != null;
    }

    private static int countOrdered(Node tree, int above, int below) {
        if (tree == null) {
            return 0;
        }
        assert above < tree.key && tree.key < below;
        return 1 + countOrdered(tree.smaller, above, tree.key) + countOrdered(tree.larger, tree.key, below);
    }

    boolean wellFormed() {
        return countOrdered(root, 0, Integer.MAX_VALUE) == size;
    }

    static int moves(int n) {
        return 2 * n;
    }

    void apply(int move, int n) {
        int key = move % n + 1;
        if (move < n) {
            root = with(root, key);
        } else {
            root = without(root, key);
        }
        assert contains(key) == move < n;
    }

    static SearchTree subject;

    /** Loads every class up front, so that states do not differ by which classes a path has used. */
    static void warmUp(int n) {
        SearchTree scratch = new SearchTree();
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
        subject = new SearchTree();
        for (int done = 0; done < n; done++) {
            step(n);
        }
    }
}
