// expect: assertion
// why: the thief sees a task, the owner takes the last one without a CAS, and the thief's CAS still succeeds.

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;

public class LastTaskStolen {
    static final AtomicIntegerArray RUNS = new AtomicIntegerArray(4);
    static final AtomicInteger HEAD = new AtomicInteger();
    static volatile int tail = RUNS.length();

    static void run(int task) {
        assert RUNS.incrementAndGet(task) == 1 : "a task ran twice"; // <- here
    }

    static void steal() {
        int head = HEAD.get();
        if (head < tail && HEAD.compareAndSet(head, head + 1)) {
            run(head);
        }
    }

    public static void main(String[] args) {
        new Thread(LastTaskStolen::steal).start();
        new Thread(LastTaskStolen::steal).start();
        while (--tail >= HEAD.get()) {
            run(tail);
        }
    }
}
