// expect: deadlock
// release: 21
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.RejectedExecutionException;

/** A task that is submitted while shutdownNow goes through the queues can be neither refused, cancelled nor run. */
public class ShutdownNowLosesFirstTask {
    public static void main(String[] args) {
        ForkJoinPool pool = new ForkJoinPool(1);
        new Thread(pool::shutdownNow).start();
        try {
            pool.submit(() -> { }).quietlyJoin();
        } catch (RejectedExecutionException expected) {
            // The pool had stopped already.
        }
    }
}
