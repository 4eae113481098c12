// expect: verified
// args: 4
// why: the outgoing stack is refilled whenever it empties, so it is empty only when the queue is.

import gov.nasa.jpf.vm.Verify;

// Argument: N. Runs every sequence of N operations drawn from
// enqueue(v), v in 1..N, and dequeue().
// Counted by a breadth-first search on an ordinary JVM, comparing object graphs up to isomorphism:
//   N                  2       3       4       5       6       7
//   structures         7      40     357    4181   60343 1035966
//   pairs             11      58     469    5181   72043 1204820
// "structures" are those reachable in at most N operations. "pairs" are the distinct (operations done,
// structure) combinations for 0..N operations, which is what exact state matching sees in this driver.
public class TwoStackQueue {
    static final class Cell {
        final int value;
        final Cell below;

        Cell(int value, Cell below) {
            this.value = value;
            this.below = below;
        }
    }

    private Cell incoming;
    private Cell outgoing;
    private int size;

    private void refill() {
        if (outgoing == null) {
            for (; incoming != null; incoming = incoming.below) {
                outgoing = new Cell(incoming.value, outgoing);
            }
        }
    }

    private static int height(Cell top) {
        return top == null ? 0 : 1 + height(top.below);
    }

    boolean wellFormed() {
        return height(incoming) + height(outgoing) == size && (outgoing == null) == (size == 0);
    }

    static int moves(int n) {
        return n + 1;
    }

    void apply(int move, int n) {
        if (move < n) {
            incoming = new Cell(move + 1, incoming);
            size++;
        } else if (size > 0) {
            outgoing = outgoing.below;
            size--;
        }
        refill();
    }

    static TwoStackQueue subject;

    /** Loads every class up front, so that states do not differ by which classes a path has used. */
    static void warmUp(int n) {
        TwoStackQueue scratch = new TwoStackQueue();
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
        subject = new TwoStackQueue();
        for (int done = 0; done < n; done++) {
            step(n);
        }
    }
}
