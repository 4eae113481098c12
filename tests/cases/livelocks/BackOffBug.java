// expect: livelock
// flags: --livelocks
// why: each raises its claim, sees the claim of the other and withdraws, in step for ever.

import java.util.concurrent.atomic.AtomicBoolean;

public class BackOffBug {
    static void pass(AtomicBoolean mine, AtomicBoolean theirs) {
        while (mine.compareAndSet(false, true) && theirs.get()) {
            mine.set(false);
        }
        mine.set(false);
    }

    public static void main(String[] args) {
        AtomicBoolean north = new AtomicBoolean();
        AtomicBoolean south = new AtomicBoolean();
        new Thread(() -> pass(north, south)).start();
        pass(south, north);
    }
}
