// expect: assertion
import java.util.concurrent.CountedCompleter;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;

/** An exception from onExceptionalCompletion ends the worker, and what that has forked is cancelled. */
public class FailedWorkerCancelsForks {
    public static void main(String[] args) {
        ForkJoinPool pool = new ForkJoinPool(1, ForkJoinPool.defaultForkJoinWorkerThreadFactory, (thread, failure) -> { }, false);
        ForkJoinTask<?> forked = ForkJoinTask.adapt(() -> { });
        pool.execute(new CountedCompleter<Void>() {
            @Override
            public void compute() {
                forked.fork();
                throw new IllegalStateException();
            }

            @Override
            public boolean onExceptionalCompletion(Throwable failure, CountedCompleter<?> caller) {
                throw new IllegalStateException(failure);
            }
        });
        forked.quietlyJoin();
        assert !forked.isCancelled();
    }
}
