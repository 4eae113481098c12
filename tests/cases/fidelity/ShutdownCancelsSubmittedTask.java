// expect: assertion
// until: 17
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.TimeUnit;

/** On Java 17 an orderly shutdown can take a pool for idle while a task is queued, and cancels that task. */
public class ShutdownCancelsSubmittedTask {
    public static void main(String[] args) throws Exception {
        ForkJoinPool pool = new ForkJoinPool(1);
        pool.submit(() -> 1).get();
        ForkJoinTask<?> task = pool.submit(() -> { });
        pool.shutdown();
        pool.awaitTermination(1, TimeUnit.DAYS);
        assert !task.isCancelled();
    }
}
