// expect: verified
// why: Waiting for a pool that has ended returns at once, whatever the caller's interrupt status.
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;

public class InterruptedAfterTermination {
    public static void main(String[] args) throws InterruptedException {
        ForkJoinPool pool = new ForkJoinPool(1);
        pool.shutdown();
        assert pool.awaitTermination(1, TimeUnit.DAYS);
        Thread.currentThread().interrupt();
        assert pool.awaitTermination(1, TimeUnit.DAYS) && Thread.interrupted();
    }
}
