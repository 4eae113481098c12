// expect: verified
// args: 4
// why: the roots keep strictly rising ranks, and every tree stays a heap-ordered binomial tree.

import gov.nasa.jpf.vm.Verify;

// Argument: N. Runs every sequence of N operations drawn from
// insert(v) and delete(v), v in 1..N.
// Counted by a breadth-first search on an ordinary JVM, comparing object graphs up to isomorphism:
//   N                 2      3      4      5      6      7
//   structures        6     28    120    936   7602 107416
//   pairs            10     43    196   1296  10228 129179
// "structures" are those reachable in at most N operations. "pairs" are the distinct (operations done,
// structure) combinations for 0..N operations, which is what exact state matching sees in this driver.
public class BinomialHeap {
    static final class Node {
        int key;
        int rank;
        Node parent;
        Node child;
        Node sibling;
    }

    /** Roots by rising rank; children run by falling rank. */
    private Node roots;
    private int size;

    private static Node link(Node a, Node b) {
        Node winner = a.key <= b.key ? a : b;
        Node loser = winner == a ? b : a;
        loser.parent = winner;
        loser.sibling = winner.child;
        winner.child = loser;
        winner.rank++;
        return winner;
    }

    private static Node plant(Node forest, Node tree) {
        if (forest == null || tree.rank < forest.rank) {
            tree.sibling = forest;
            return tree;
        }
        Node rest = forest.sibling;
        if (tree.rank == forest.rank) {
            return plant(rest, link(forest, tree));
        }
        forest.sibling = plant(rest, tree);
        return forest;
    }

    private static Node uproot(Node forest, Node tree) {
        if (forest == tree) {
            return tree.sibling;
        }
        forest.sibling = uproot(forest.sibling, tree);
        return forest;
    }

    private static Node find(Node first, int key) {
        for (Node at = first; at != null; at = at.sibling) {
            Node hit = at.key == key ? at : at.key < key ? find(at.child, key) : null;
            if (hit != null) {
                return hit;
            }
        }
        return null;
    }

    private void insert(int key) {
        Node node = new Node();
        node.key = key;
        roots = plant(roots, node);
        size++;
    }

    private void delete(int key) {
        Node hole = find(roots, key);
        if (hole == null) {
            return;
        }
        while (hole.parent != null) {
            hole.key = hole.parent.key;
            hole = hole.parent;
        }
        roots = uproot(roots, hole);
        Node orphan = hole.child;
        while (orphan != null) {
            Node next = orphan.sibling;
            orphan.parent = null;
            roots = plant(roots, orphan);
            orphan = next;
        }
        size--;
    }

    private static boolean binomial(Node tree) {
        int rank = tree.rank;
        for (Node at = tree.child; at != null; at = at.sibling) {
            if (at.rank != --rank || at.parent != tree || at.key < tree.key || !binomial(at)) {
                return false;
            }
        }
        return rank == 0;
    }

    boolean wellFormed() {
        int nodes = 0;
        for (Node at = roots; at != null; at = at.sibling) {
            if (at.parent != null || nodes >= 1 << at.rank || !binomial(at)) {
                return false;
            }
            nodes += 1 << at.rank;
        }
        return nodes == size;
    }

    static int moves(int n) {
        return 2 * n;
    }

    void apply(int move, int n) {
        if (move < n) {
            insert(move + 1);
        } else {
            delete(move - n + 1);
        }
    }

    static BinomialHeap subject;

    /** Loads every class up front, so that states do not differ by which classes a path has used. */
    static void warmUp(int n) {
        BinomialHeap scratch = new BinomialHeap();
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
        subject = new BinomialHeap();
        for (int done = 0; done < n; done++) {
            step(n);
        }
    }
}
