// expect: deadlock
// release: 21
// flags: -Djdk.virtualThreadScheduler.parallelism=1 -Djdk.virtualThreadScheduler.maxPoolSize=1
import java.util.concurrent.Semaphore;

/** A virtual thread that waits in a class initialiser keeps the only carrier, on every release. */
public class PinnedInInitialiser {
    static final Semaphore INSIDE = new Semaphore(0), OPEN = new Semaphore(0);

    static class Waits {
        static {
            INSIDE.release();
            OPEN.acquireUninterruptibly();
        }
    }

    public static void main(String[] args) throws Throwable {
        Thread pinned = Thread.startVirtualThread(Waits::new);
        INSIDE.acquire();
        Thread.startVirtualThread(OPEN::release);
        pinned.join();
    }
}
