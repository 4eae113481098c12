// expect: deadlock
// why: the worker finds no job, the last job arrives while it is not yet marked idle, and nobody wakes it.

import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;

public class MissedDoorbell {
    static final AtomicInteger JOBS = new AtomicInteger();
    static final Semaphore BELL = new Semaphore(0);
    static volatile boolean idle;

    static void submit() {
        JOBS.incrementAndGet();
        if (idle) {
            BELL.release();
        }
    }

    public static void main(String[] args) throws InterruptedException {
        new Thread(MissedDoorbell::submit).start();
        new Thread(MissedDoorbell::submit).start();
        for (int done = 0; done < 2; done++) {
            while (JOBS.get() == 0) {
                idle = true;
                BELL.acquire(); // <- here
                idle = false;
            }
            JOBS.decrementAndGet();
        }
    }
}
