// expect: deadlock
// release: 21
// flags: -Djdk.virtualThreadScheduler.parallelism=1 -Djdk.virtualThreadScheduler.maxPoolSize=1
// until: 23

/** The largest pool size leaves no room for a spare carrier. */
public class PinnedWaitLacksSpare {
    static boolean ready;

    static synchronized void await() {
        try {
            while (!ready) {
                PinnedWaitLacksSpare.class.wait();
            }
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    static synchronized void open() {
        ready = true;
        PinnedWaitLacksSpare.class.notifyAll();
    }

    public static void main(String[] args) throws Exception {
        Thread waiter = Thread.startVirtualThread(PinnedWaitLacksSpare::await);
        Thread.startVirtualThread(PinnedWaitLacksSpare::open);
        waiter.join();
    }
}
