// expect: deadlock
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.locks.LockSupport;

/** An idle worker parks, which uses up a permit that an earlier task left for a later one. */
public class IdleWorkerEatsPermit {
    public static void main(String[] args) throws Exception {
        ForkJoinPool pool = new ForkJoinPool(1);
        Thread main = Thread.currentThread();
        pool.execute(() -> LockSupport.unpark(Thread.currentThread()));
        Thread.sleep(200);
        pool.execute(() -> {
            LockSupport.park();
            LockSupport.unpark(main);
        });
        LockSupport.park();
    }
}
