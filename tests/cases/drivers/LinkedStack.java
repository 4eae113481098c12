// expect: verified
// args: 4
// why: push and pop change the chain and the size together.

import gov.nasa.jpf.vm.Verify;

// Argument: N. Runs every sequence of N operations drawn from
// push(v), v in 1..N, and pop().
// Counted by a breadth-first search on an ordinary JVM, comparing object graphs up to isomorphism:
//   N                  2       3       4       5       6       7
//   structures         7      40     341    3906   55987  960800
//   pairs             11      58     453    4881   67183 1120932
// "structures" are those reachable in at most N operations. "pairs" are the distinct (operations done,
// structure) combinations for 0..N operations, which is what exact state matching sees in this driver.
// The structures also have a closed form: the sum of N^k for k in 0..N.
public class LinkedStack {
    static final class Cell {
        final int value;
        final Cell below;

        Cell(int value, Cell below) {
            this.value = value;
            this.below = below;
        }
    }

    private Cell top;
    private int size;

    boolean wellFormed() {
        int cells = 0;
        for (Cell at = top; at != null; at = at.below) {
            cells++;
        }
        return cells == size;
    }

    static int moves(int n) {
        return n + 1;
    }

    void apply(int move, int n) {
        if (move < n) {
            top = new Cell(move + 1, top);
            size++;
        } else if (size > 0) {
            top = top.below;
            size--;
        }
    }

    static LinkedStack subject;

    /** Loads every class up front, so that states do not differ by which classes a path has used. */
    static void warmUp(int n) {
        LinkedStack scratch = new LinkedStack();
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
        subject = new LinkedStack();
        for (int done = 0; done < n; done++) {
            step(n);
        }
    }
}
