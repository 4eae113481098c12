// expect: verified

/** A thread that has ended has no uncaught-exception handler, not even its group. */
public class HandlerGoneAfterExit {
    public static void main(String[] args) throws Throwable {
        Thread worker = new Thread(() -> { });
        worker.start();
        worker.join();
        assert worker.getUncaughtExceptionHandler() == null;
    }
}
