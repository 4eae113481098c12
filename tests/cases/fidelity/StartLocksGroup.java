// expect: deadlock
// until: 17

/** Thread.start takes the thread's monitor and then its group's, so it deadlocks with a thread that takes them in the other order. */
public class StartLocksGroup {
    public static void main(String[] args) throws Throwable {
        ThreadGroup group = new ThreadGroup("workers");
        Thread worker = new Thread(group, () -> { });
        Thread starter = new Thread(worker::start);
        synchronized (group) {
            starter.start();
            Thread.sleep(300);
            worker.join(1);
        }
    }
}
