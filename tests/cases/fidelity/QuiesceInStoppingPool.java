// expect: assertion
// release: 25
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;

/** In a pool that is stopping, helpQuiesce returns although a forked task is not done. */
public class QuiesceInStoppingPool {
    static volatile boolean stopped, done;

    public static void main(String[] args) throws Throwable {
        ForkJoinPool pool = new ForkJoinPool(1);
        CountDownLatch running = new CountDownLatch(1), finished = new CountDownLatch(1);
        pool.execute(() -> {
            running.countDown();
            while (!stopped) {
                Thread.yield();
            }
            ForkJoinTask<?> forked = ForkJoinTask.adapt(() -> { }).fork();
            ForkJoinTask.helpQuiesce();
            done = forked.isDone();
            finished.countDown();
        });
        running.await();
        pool.shutdownNow();
        stopped = true;
        finished.await();
        assert done;
    }
}
