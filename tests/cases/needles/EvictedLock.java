// expect: assertion
// why: one thread fetches a key's lock just before it is evicted, and a third makes a new one for the same key.

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

public class EvictedLock {
    static final Map<String, Object> LOCKS = new HashMap<>();
    static final AtomicInteger EDITORS = new AtomicInteger();

    static synchronized Object lockFor(String key) {
        return LOCKS.computeIfAbsent(key, absent -> new Object());
    }

    static synchronized void evict(String key) {
        LOCKS.remove(key);
    }

    static void edit(String key) {
        synchronized (lockFor(key)) {
            assert EDITORS.incrementAndGet() == 1; // <- here
            EDITORS.decrementAndGet();
            evict(key);
        }
    }

    public static void main(String[] args) {
        for (int i = 0; i < 3; i++) {
            new Thread(() -> edit("invoice")).start();
        }
    }
}
