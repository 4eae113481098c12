// expect: assertion
// why: the audit reads savings before a transfer and checking after it, so it counts the same money twice.

import java.util.concurrent.atomic.AtomicInteger;

public class MovingTotal {
    static final AtomicInteger SAVINGS = new AtomicInteger(100);
    static final AtomicInteger CHECKING = new AtomicInteger();

    static void audit() {
        assert SAVINGS.get() + CHECKING.get() <= 100; // <- here
    }

    public static void main(String[] args) {
        new Thread(MovingTotal::audit).start();
        for (int i = 0; i < 3; i++) {
            SAVINGS.addAndGet(-10);
            CHECKING.addAndGet(10);
        }
    }
}
