// expect: verified
// args: 4
// why: sifting keeps every slot at most its parent, and vacated slots are cleared.

import gov.nasa.jpf.vm.Verify;

// Argument: N. Runs every sequence of N operations drawn from
// insert(v), v in 1..N, and removeMax().
// Counted by a breadth-first search on an ordinary JVM, comparing object graphs up to isomorphism:
//   N                 2      3      4      5      6      7      8
//   structures        6     24    110    664   4515  41696 344571
//   pairs            10     39    176    984   6434  54835 462133
// "structures" are those reachable in at most N operations. "pairs" are the distinct (operations done,
// structure) combinations for 0..N operations, which is what exact state matching sees in this driver.
public class ArrayHeap {
    private final int[] slots;
    private int size;

    ArrayHeap(int capacity) {
        slots = new int[capacity];
    }

    private void insert(int value) {
        int hole = size++;
        while (hole > 0 && slots[(hole - 1) / 2] < value) {
            slots[hole] = slots[(hole - 1) / 2];
            hole = (hole - 1) / 2;
        }
        slots[hole] = value;
    }

    private int removeMax() {
        int largest = slots[0];
        int value = slots[--size];
        int hole = 0;
        for (int child = 1; child < size; child = 2 * hole + 1) {
            if (child + 1 < size && slots[child + 1] > slots[child]) {
                child++;
            }
            if (slots[child] <= value) {
                break;
            }
            slots[hole] = slots[child];
            hole = child;
        }
        slots[hole] = value;
        slots[size] = 0;
        return largest;
    }

    boolean wellFormed() {
        for (int i = 0; i < slots.length; i++) {
            if ((slots[i] != 0) != (i < size) || i > 0 && slots[i] > slots[(i - 1) / 2]) {
                return false;
            }
        }
        return true;
    }

    static int moves(int n) {
        return n + 1;
    }

    void apply(int move, int n) {
        if (move < n) {
            insert(move + 1);
        } else if (size > 0) {
            int largest = removeMax();
            assert largest >= slots[0];
        }
    }

    static ArrayHeap subject;

    /** Loads every class up front, so that states do not differ by which classes a path has used. */
    static void warmUp(int n) {
        ArrayHeap scratch = new ArrayHeap(n);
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
        subject = new ArrayHeap(n);
        for (int done = 0; done < n; done++) {
            step(n);
        }
    }
}
