// expect: deadlock
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Semaphore;

/** A pool's scheduler does not ask getParallelism, so overriding that adds no worker. */
public class PoolIgnoresOverriddenSize {
    public static void main(String[] args) {
        ForkJoinPool pool = new ForkJoinPool(1) {
            @Override
            public int getParallelism() {
                return 2;
            }
        };
        Semaphore ready = new Semaphore(0), done = new Semaphore(0);
        pool.execute(() -> {
            ready.acquireUninterruptibly();
            done.release();
        });
        pool.execute(ready::release);
        done.acquireUninterruptibly();
    }
}
