// expect: assertion
// why: a thread gives way before it raises its flag, so the other can enter in between and still be inside.

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;

public class SwappedPeterson {
    static final AtomicIntegerArray WANTS = new AtomicIntegerArray(2);
    static final AtomicInteger INSIDE = new AtomicInteger();
    static volatile int waiter;

    static void visit(int me) {
        waiter = me;
        WANTS.set(me, 1);
        while (WANTS.get(1 - me) == 1 && waiter == me) {
            Thread.onSpinWait();
        }
        assert INSIDE.incrementAndGet() == 1; // <- here
        INSIDE.decrementAndGet();
        WANTS.set(me, 0);
    }

    public static void main(String[] args) {
        new Thread(() -> visit(1)).start();
        visit(0);
    }
}
