// expect: verified
// flags: --livelocks
// why: only one side withdraws, and it stays back until the other has passed.

import java.util.concurrent.atomic.AtomicBoolean;

public class BackOffFixed {
    static void pass(AtomicBoolean mine, AtomicBoolean theirs, boolean givesWay) {
        while (mine.compareAndSet(false, true) && theirs.get()) {
            if (givesWay) {
                mine.set(false);
            }
            while (theirs.get()) {
                Thread.onSpinWait();
            }
        }
        mine.set(false);
    }

    public static void main(String[] args) {
        AtomicBoolean north = new AtomicBoolean();
        AtomicBoolean south = new AtomicBoolean();
        new Thread(() -> pass(north, south, false)).start();
        pass(south, north, true);
    }
}
