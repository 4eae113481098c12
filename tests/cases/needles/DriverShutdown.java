// expect: assertion
// why: a request passes the check, the device stops, and only then is the request counted.

import java.util.concurrent.atomic.AtomicInteger;

public class DriverShutdown {
    static final AtomicInteger PENDING = new AtomicInteger(1);
    static volatile boolean stopping;
    static volatile boolean stopped;

    static void request() {
        if (!stopping) {
            PENDING.incrementAndGet();
            assert !stopped : "a request on a stopped device"; // <- here
            leave();
        }
    }

    static void leave() {
        if (PENDING.decrementAndGet() == 0) {
            stopped = true;
        }
    }

    public static void main(String[] args) {
        for (int i = 0; i < 4; i++) {
            new Thread(DriverShutdown::request).start();
        }
        stopping = true;
        leave();
    }
}
