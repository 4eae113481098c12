// expect: assertion
// until: 17
// why: A submission that the shutdown overtakes adds a worker, so the pool has not terminated when shutdown returns.
import java.util.concurrent.CancellationException;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.RejectedExecutionException;

public class CancelledBeforeTermination {
    static volatile boolean hadTerminated;

    public static void main(String[] args) throws Exception {
        ForkJoinPool pool = new ForkJoinPool(1);
        Thread closer = new Thread(() -> {
            pool.shutdown();
            hadTerminated = pool.isTerminated();
        });
        closer.start();
        try {
            pool.submit(() -> 1).get(5, java.util.concurrent.TimeUnit.SECONDS);
        } catch (CancellationException cancelled) {
            closer.join();
            assert hadTerminated; // <- here
        } catch (RejectedExecutionException | java.util.concurrent.TimeoutException refused) {
            // These are the other ways in which the race can end.
        }
    }
}
