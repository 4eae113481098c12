// expect: deadlock
// why: await parks, which uses up the permit
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

public class LoneWaitEatsPermit {
    public static void main(String[] args) throws Exception {
        LockSupport.unpark(Thread.currentThread());
        new CountDownLatch(1).await(5, TimeUnit.MILLISECONDS);
        LockSupport.park();
    }
}
