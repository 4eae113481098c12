// expect: deadlock
// flags: --processors 3
// why: A worker of one pool does not run the stages that it has queued in another.
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Semaphore;

public class StarvedAcrossPools {
    public static void main(String[] args) {
        Semaphore busy = new Semaphore(0);
        Semaphore ready = new Semaphore(0);
        for (int i = 0; i < 2; i++) {
            ForkJoinPool.commonPool().execute(() -> {
                busy.release();
                ready.acquireUninterruptibly();
            });
        }
        busy.acquireUninterruptibly(2);
        new ForkJoinPool(1).execute(() -> ready.release(CompletableFuture.supplyAsync(() -> 3).join()));
        ready.acquireUninterruptibly();
    }
}
