// expect: assertion
// until: 21
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;

/** An exception from execute's Runnable ends its worker, and what that has forked is cancelled. */
public class FailedWorkerCancelsForks {
    public static void main(String[] args) {
        ForkJoinPool pool = new ForkJoinPool(1, ForkJoinPool.defaultForkJoinWorkerThreadFactory, (thread, failure) -> { }, false);
        ForkJoinTask<?> forked = ForkJoinTask.adapt(() -> { });
        pool.execute(() -> {
            forked.fork();
            throw new IllegalStateException();
        });
        forked.quietlyJoin();
        assert !forked.isCancelled();
    }
}
