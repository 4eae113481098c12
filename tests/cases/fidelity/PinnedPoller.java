// expect: deadlock
// release: 21
// until: 23

/** A thread that polls inside synchronized keeps its carrier while it sleeps. The program sets the parallelism itself. */
public class PinnedPoller {
    static volatile boolean ready;

    static synchronized void poll() {
        try {
            while (!ready) {
                Thread.sleep(10);
            }
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    public static void main(String[] args) throws Exception {
        System.setProperty("jdk.virtualThreadScheduler.parallelism", "1");
        Thread poller = Thread.startVirtualThread(PinnedPoller::poll);
        Thread.startVirtualThread(() -> ready = true);
        poller.join();
    }
}
