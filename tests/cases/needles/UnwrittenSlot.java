// expect: exception java.lang.NullPointerException
// why: a later append publishes its end while an earlier one has claimed a slot and not yet filled it.

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;

public class UnwrittenSlot {
    static final AtomicReferenceArray<String> LOG = new AtomicReferenceArray<>(3);
    static final AtomicInteger CLAIMED = new AtomicInteger();
    static volatile int published;

    static void append(String entry) {
        int slot = CLAIMED.getAndIncrement();
        LOG.set(slot, entry);
        published = slot + 1;
    }

    public static void main(String[] args) {
        for (int i = 0; i < LOG.length(); i++) {
            new Thread(() -> append("entry")).start();
        }
        int bytes = 0;
        for (int slot = 0; slot < published; slot++) {
            bytes += LOG.get(slot).length(); // <- here
        }
        assert bytes <= 15;
    }
}
