// expect: verified
// args: 4
// why: cuts and consolidation keep the rings doubly linked, the trees heap-ordered and the degrees exact.

import gov.nasa.jpf.vm.Verify;

// Argument: N. Runs every sequence of N operations drawn from
// insert(v) and delete(v), v in 1..N, and removeMin().
// Counted by a breadth-first search on an ordinary JVM, comparing object graphs up to isomorphism:
//   N                 2      3      4      5      6      7
//   structures        6     24    155   1385  16247 233723
//   pairs            10     39    221   1805  19986 277550
// "structures" are those reachable in at most N operations. "pairs" are the distinct (operations done,
// structure) combinations for 0..N operations, which is what exact state matching sees in this driver.
public class FibonacciHeap {
    static final class Node {
        int key;
        int degree;
        boolean lostChild;
        Node parent;
        Node child;
        Node before = this;
        Node after = this;
    }

    private Node min;
    private int size;

    /** Puts a lone node into a ring, which may be null, and returns the ring. */
    private static Node enter(Node ring, Node node) {
        if (ring == null) {
            return node;
        }
        node.after = ring;
        node.before = ring.before;
        ring.before.after = node;
        ring.before = node;
        return ring;
    }

    /** Takes a node out of its ring and returns what is left, or null. */
    private static Node leave(Node node) {
        Node rest = node.after == node ? null : node.after;
        node.before.after = node.after;
        node.after.before = node.before;
        node.before = node;
        node.after = node;
        return rest;
    }

    private void addRoot(Node node) {
        node.parent = null;
        node.lostChild = false;
        min = enter(min, node);
        if (node.key < min.key) {
            min = node;
        }
    }

    private void insert(int key) {
        Node node = new Node();
        node.key = key;
        addRoot(node);
        size++;
    }

    private void removeMin() {
        Node[] byDegree = new Node[size];
        Node children = min.child;
        gather(leave(min), byDegree);
        gather(children, byDegree);
        min = null;
        for (Node tree : byDegree) {
            if (tree != null) {
                addRoot(tree);
            }
        }
        size--;
    }

    private static void gather(Node ring, Node[] byDegree) {
        while (ring != null) {
            Node tree = ring;
            ring = leave(tree);
            while (byDegree[tree.degree] != null) {
                Node twin = byDegree[tree.degree];
                byDegree[tree.degree] = null;
                Node loser = twin.key <= tree.key ? tree : twin;
                tree = loser == tree ? twin : tree;
                loser.parent = tree;
                loser.lostChild = false;
                tree.child = enter(tree.child, loser);
                tree.degree++;
            }
            byDegree[tree.degree] = tree;
        }
    }

    private void cut(Node node) {
        Node parent = node.parent;
        parent.child = leave(node);
        parent.degree--;
        addRoot(node);
        if (parent.lostChild) {
            cut(parent);
        } else if (parent.parent != null) {
            parent.lostChild = true;
        }
    }

    private void delete(int key) {
        Node node = find(min, key);
        if (node != null) {
            if (node.parent != null) {
                cut(node);
            }
            min = node;
            removeMin();
        }
    }

    private static Node find(Node ring, int key) {
        for (Node at = ring; at != null; at = at.after == ring ? null : at.after) {
            Node hit = at.key == key ? at : at.key < key ? find(at.child, key) : null;
            if (hit != null) {
                return hit;
            }
        }
        return null;
    }

    private static int countOrdered(Node ring, Node parent, int floor) {
        int nodes = 0;
        int width = 0;
        for (Node at = ring; at != null; at = at.after == ring ? null : at.after) {
            assert at.after.before == at && at.parent == parent && at.key >= floor;
            assert parent != null || !at.lostChild;
            nodes += 1 + countOrdered(at.child, at, at.key);
            width++;
        }
        assert parent == null || parent.degree == width;
        return nodes;
    }

    boolean wellFormed() {
        return countOrdered(min, null, min == null ? 0 : min.key) == size;
    }

    static int moves(int n) {
        return 2 * n + 1;
    }

    void apply(int move, int n) {
        if (move < n) {
            insert(move + 1);
        } else if (move < 2 * n) {
            delete(move - n + 1);
        } else if (min != null) {
            removeMin();
        }
    }

    static FibonacciHeap subject;

    /** Loads every class up front, so that states do not differ by which classes a path has used. */
    static void warmUp(int n) {
        FibonacciHeap scratch = new FibonacciHeap();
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
        subject = new FibonacciHeap();
        for (int done = 0; done < n; done++) {
            step(n);
        }
    }
}
