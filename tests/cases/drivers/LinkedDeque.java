// expect: verified
// args: 4
// why: every change updates both directions of the ring and the size together.

import gov.nasa.jpf.vm.Verify;

// Argument: N. Runs every sequence of N operations drawn from
// addFirst(v) and addLast(v), v in 1..N, removeFirst() and removeLast().
// Counted by a breadth-first search on an ordinary JVM, comparing object graphs up to isomorphism:
//   N                2     3     4     5     6
//   structures       7    40   341  3906 55987
//   pairs           11    58   453  4881 67183
// "structures" are those reachable in at most N operations. "pairs" are the distinct (operations done,
// structure) combinations for 0..N operations, which is what exact state matching sees in this driver.
// The structures also have a closed form: the sum of N^k for k in 0..N.
public class LinkedDeque {
    static final class Link {
        int value;
        Link before = this;
        Link after = this;
    }

    private final Link anchor = new Link();
    private int size;

    private void insertAfter(Link place, int value) {
        Link link = new Link();
        link.value = value;
        link.before = place;
        link.after = place.after;
        place.after.before = link;
        place.after = link;
        size++;
    }

    private void unlink(Link link) {
        link.before.after = link.after;
        link.after.before = link.before;
        size--;
    }

    boolean wellFormed() {
        int links = 0;
        for (Link at = anchor.after; at != anchor; at = at.after) {
            if (at.value == 0 || at.after.before != at) {
                return false;
            }
            links++;
        }
        return links == size && anchor.after.before == anchor;
    }

    static int moves(int n) {
        return 2 * n + 2;
    }

    void apply(int move, int n) {
        if (move < n) {
            insertAfter(anchor, move + 1);
        } else if (move < 2 * n) {
            insertAfter(anchor.before, move - n + 1);
        } else if (size > 0) {
            unlink(move == 2 * n ? anchor.after : anchor.before);
        }
    }

    static LinkedDeque subject;

    /** Loads every class up front, so that states do not differ by which classes a path has used. */
    static void warmUp(int n) {
        LinkedDeque scratch = new LinkedDeque();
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
        subject = new LinkedDeque();
        for (int done = 0; done < n; done++) {
            step(n);
        }
    }
}
