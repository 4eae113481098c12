// expect: exception java.lang.InterruptedException
// why: The common pool never terminates, but waiting for that can be interrupted.
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

public class CommonPoolWaitInterrupted {
    public static void main(String[] args) throws InterruptedException {
        Semaphore started = new Semaphore(0);
        ForkJoinPool.commonPool().execute(() -> {
            started.release();
            new Semaphore(0).acquireUninterruptibly();
        });
        started.acquire();
        Thread.currentThread().interrupt();
        ForkJoinPool.commonPool().awaitTermination(2, TimeUnit.SECONDS);
    }
}
