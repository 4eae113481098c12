// expect: deadlock
// release: 21
// flags: -Djdk.virtualThreadScheduler.parallelism=1
// until: 23
import java.util.concurrent.locks.ReentrantLock;

/** The lock is free, but the head of its queue has no carrier, because the thread behind it pins the only one. */
public class PinnedBehindUnmountedWaiter {
    static final ReentrantLock LOCK = new ReentrantLock();

    static void use() {
        LOCK.lock();
        LOCK.unlock();
    }

    public static void main(String[] args) throws Exception {
        LOCK.lock();
        Thread plain = Thread.startVirtualThread(PinnedBehindUnmountedWaiter::use);
        Thread pinned = Thread.startVirtualThread(() -> {
            synchronized (new Object()) {
                use();
            }
        });
        Thread.sleep(300);
        LOCK.unlock();
        plain.join();
        pinned.join();
    }
}
