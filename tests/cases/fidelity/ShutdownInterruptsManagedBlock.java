// expect: assertion
// until: 21
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ForkJoinPool;

/** A worker in a managed block does not count as active, so an orderly shutdown stops the pool and interrupts it. */
public class ShutdownInterruptsManagedBlock {
    static volatile boolean interrupted;

    public static void main(String[] args) throws Exception {
        ForkJoinPool pool = new ForkJoinPool(1);
        CountDownLatch release = new CountDownLatch(1), done = new CountDownLatch(1);
        pool.execute(() -> {
            try {
                ForkJoinPool.managedBlock(new ForkJoinPool.ManagedBlocker() {
                    public boolean block() throws InterruptedException {
                        release.await();
                        return true;
                    }

                    public boolean isReleasable() {
                        return false;
                    }
                });
            } catch (InterruptedException e) {
                interrupted = true;
            }
            done.countDown();
        });
        Thread.sleep(200);
        pool.shutdown();
        Thread.sleep(200);
        release.countDown();
        done.await();
        assert !interrupted;
    }
}
