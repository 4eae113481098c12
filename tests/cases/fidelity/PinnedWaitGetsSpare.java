// expect: verified
// release: 21
// flags: -Djdk.virtualThreadScheduler.parallelism=1

/** The scheduler starts a spare carrier for a thread that waits on a monitor, or since Java 24 unmounts it. */
public class PinnedWaitGetsSpare {
    static boolean ready;

    static synchronized void await() {
        try {
            while (!ready) {
                PinnedWaitGetsSpare.class.wait();
            }
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    static synchronized void open() {
        ready = true;
        PinnedWaitGetsSpare.class.notifyAll();
    }

    public static void main(String[] args) throws Exception {
        Thread waiter = Thread.startVirtualThread(PinnedWaitGetsSpare::await);
        Thread.startVirtualThread(PinnedWaitGetsSpare::open);
        waiter.join();
    }
}
