// expect: verified
// why: When a pool is stopped, a worker that waits for a submitted task cancels that task.
import java.util.concurrent.CancellationException;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.Semaphore;

public class StopCancelsJoinedTask {
    public static void main(String[] args) {
        ForkJoinPool pool = new ForkJoinPool(2);
        Semaphore progress = new Semaphore(0);
        ForkJoinTask<?> endless = pool.submit(() -> {
            progress.release();
            new Semaphore(0).acquireUninterruptibly();
        });
        progress.acquireUninterruptibly();
        pool.execute(() -> {
            progress.release();
            try {
                endless.join();
            } catch (CancellationException expected) {
                progress.release();
            }
        });
        progress.acquireUninterruptibly();
        pool.shutdownNow();
        progress.acquireUninterruptibly();
    }
}
