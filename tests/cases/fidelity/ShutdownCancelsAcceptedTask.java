// expect: assertion
// until: 17
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;

/** A task that a fork/join pool accepts while another thread shuts it down may be cancelled, and never run. */
public class ShutdownCancelsAcceptedTask {
    public static void main(String[] args) throws Throwable {
        // A real JVM needs some rounds; the checker needs one.
        for (int round = Integer.getInteger("rounds", 1); round > 0; round--) {
            ForkJoinPool pool = new ForkJoinPool(1);
            AtomicBoolean started = new AtomicBoolean();
            Thread closer = new Thread(() -> {
                started.set(true);
                pool.shutdown();
            });
            ForkJoinTask<?> task = ForkJoinTask.adapt(() -> { });
            closer.start();
            while (!started.get()) {
                Thread.onSpinWait();
            }
            try {
                pool.execute(task);
                task.quietlyJoin();
                assert !task.isCancelled() : "an orderly shutdown dropped a task";
            } catch (RejectedExecutionException e) {
                // The pool was shut down first.
            }
            closer.join();
        }
    }
}
