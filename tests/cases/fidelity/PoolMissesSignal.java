// expect: deadlock
// until: 21
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Semaphore;

/** A task that comes while one worker is about to go idle wakes nobody, and waits for the other worker. */
public class PoolMissesSignal {
    public static void main(String[] args) {
        ForkJoinPool pool = new ForkJoinPool(2);
        Semaphore progress = new Semaphore(0);
        pool.execute(() -> {
            progress.release();
            new Semaphore(0).acquireUninterruptibly();
        });
        progress.acquireUninterruptibly();
        // A real JVM needs many rounds, with varying pauses; the checker needs two.
        for (int round = Integer.getInteger("rounds", 2); round > 0; round--) {
            pool.execute(progress::release);
            while (round > 2 && progress.availablePermits() == 0) {
                Thread.onSpinWait();
            }
            progress.acquireUninterruptibly();
        }
    }
}
