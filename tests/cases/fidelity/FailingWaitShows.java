// expect: outcomes
// outcome: RUNNABLE
// outcome: TIMED_WAITING
// outcome: WAITING
// why: HotSpot marks a thread as waiting before it finds that the call has to throw.
public class FailingWaitShows {
    public static void main(String[] args) throws InterruptedException {
        Thread main = Thread.currentThread();
        Thread watcher = new Thread(() -> {
            Thread.State state = main.getState();
            // The other states belong to the start of this thread and the end of main.
            System.out.print(state.name().endsWith("WAITING") ? state : Thread.State.RUNNABLE);
        });
        watcher.start();
        Object monitor = new Object();
        try {
            monitor.wait(1);
        } catch (IllegalMonitorStateException expected) {
            main.interrupt();
        }
        synchronized (monitor) {
            try {
                monitor.wait();
            } catch (InterruptedException expected) {
                // The flag was set, so the monitor was never released.
            }
        }
    }
}
