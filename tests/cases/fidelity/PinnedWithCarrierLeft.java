// expect: verified
// release: 21
// assumes: 2 carriers
import java.util.concurrent.Semaphore;

/** One thread is pinned, and the other carrier runs the thread that it waits for. */
public class PinnedWithCarrierLeft {
    static final Semaphore OPEN = new Semaphore(0);

    static class Waits {
        static {
            OPEN.acquireUninterruptibly();
        }
    }

    public static void main(String[] args) throws Exception {
        Thread pinned = Thread.startVirtualThread(Waits::new);
        Thread.startVirtualThread(OPEN::release);
        pinned.join();
    }
}
