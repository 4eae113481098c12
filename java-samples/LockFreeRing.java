// expect: verified
// flags: --memory-model java --livelocks
// why: Each index is released after its slot is used, and acquired before the other thread uses that slot.
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** A queue for one producer and one consumer. */
public class LockFreeRing {
    static final VarHandle INDEX = MethodHandles.arrayElementVarHandle(int[].class);
    static final int ITEMS = 3, SIZE = 2;
    static final int[] head = {0}, tail = {0};
    static final int[] slots = new int[SIZE];

    static void produce() {
        for (int next = 0; next < ITEMS; next++) {
            while (next - (int) INDEX.getAcquire(head, 0) == SIZE) {
                Thread.onSpinWait();
            }
            slots[next % SIZE] = next + 1;
            INDEX.setRelease(tail, 0, next + 1);
        }
    }

    static void consume() {
        for (int next = 0; next < ITEMS; next++) {
            while ((int) INDEX.getAcquire(tail, 0) == next) {
                Thread.onSpinWait();
            }
            assert slots[next % SIZE] == next + 1;
            slots[next % SIZE] = 0;
            INDEX.setRelease(head, 0, next + 1);
        }
    }

    public static void main(String[] args) {
        new Thread(LockFreeRing::produce, "producer").start();
        consume();
    }
}
