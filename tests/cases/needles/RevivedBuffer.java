// expect: assertion
// why: retain sees a positive count, the owner frees the buffer, and retain raises the count from zero.

import java.util.concurrent.atomic.AtomicInteger;

public class RevivedBuffer {
    static final AtomicInteger USERS = new AtomicInteger(1);
    static final AtomicInteger FREES = new AtomicInteger();

    static void borrow() {
        if (USERS.get() > 0) {
            USERS.incrementAndGet();
            release();
        }
    }

    static void release() {
        if (USERS.decrementAndGet() == 0) {
            assert FREES.incrementAndGet() == 1 : "freed twice"; // <- here
        }
    }

    public static void main(String[] args) {
        for (int i = 0; i < 3; i++) {
            new Thread(RevivedBuffer::borrow).start();
        }
        release();
    }
}
