// expect: assertion
// release: 25
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;

/** A worker that has been seen idle can count as active again without any task to run. */
public class IdleWorkerCountsAsActive {
    public static void main(String[] args) throws Exception {
        ForkJoinPool pool = new ForkJoinPool(2);
        pool.submit(() -> {
            ForkJoinTask.adapt(() -> { }).fork();
            ForkJoinTask.helpQuiesce();
        }).get();
        assert pool.getActiveThreadCount() < 2;
    }
}
