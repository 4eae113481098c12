// expect: verified
// until: 17

/** A daemon group is destroyed when its last thread ends. */
public class DaemonGroupIsDestroyed {
    @SuppressWarnings("removal")
    public static void main(String[] args) throws Exception {
        Thread first = new Thread(() -> { });
        first.start();
        ThreadGroup group = new ThreadGroup("workers");
        group.setDaemon(true);
        Thread worker = new Thread(group, () -> { });
        worker.start();
        worker.join();
        first.join();
        assert group.isDestroyed() && Thread.activeCount() == 1;
    }
}
