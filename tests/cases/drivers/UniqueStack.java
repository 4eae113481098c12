// expect: verified
// args: 4
// why: pushing a value that is present moves it to the top, so no value appears twice and N slots suffice.

import gov.nasa.jpf.vm.Verify;

// Argument: N. Runs every sequence of N operations drawn from
// push(v), v in 1..N, and pop().
// Counted by a breadth-first search on an ordinary JVM, comparing object graphs up to isomorphism:
//   N                 2      3      4      5      6      7      8
//   structures        5     16     65    326   1957  13700 109601
//   pairs             9     31    129    651   3913  27399 219201
// "structures" are those reachable in at most N operations. "pairs" are the distinct (operations done,
// structure) combinations for 0..N operations, which is what exact state matching sees in this driver.
// The structures also have a closed form: the sum of N!/(N-k)! for k in 0..N.
public class UniqueStack {
    private final int[] slots;
    private int size;

    UniqueStack(int capacity) {
        slots = new int[capacity];
    }

    private void push(int value) {
        int kept = 0;
        for (int i = 0; i < size; i++) {
            if (slots[i] != value) {
                slots[kept++] = slots[i];
            }
        }
        slots[kept] = value;
        size = kept + 1;
    }

    boolean wellFormed() {
        int seen = 0;
        for (int i = 0; i < slots.length; i++) {
            if ((slots[i] != 0) != (i < size)) {
                return false;
            }
            if (i < size) {
                if ((seen >> slots[i] & 1) != 0) {
                    return false;
                }
                seen |= 1 << slots[i];
            }
        }
        return true;
    }

    static int moves(int n) {
        return n + 1;
    }

    void apply(int move, int n) {
        if (move < n) {
            push(move + 1);
            assert slots[size - 1] == move + 1;
        } else if (size > 0) {
            slots[--size] = 0;
        }
    }

    static UniqueStack subject;

    /** Loads every class up front, so that states do not differ by which classes a path has used. */
    static void warmUp(int n) {
        UniqueStack scratch = new UniqueStack(n);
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
        subject = new UniqueStack(n);
        for (int done = 0; done < n; done++) {
            step(n);
        }
    }
}
