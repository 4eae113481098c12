// expect: deadlock
// why: await parks, which uses up the permit
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

public class TimedAwaitEatsPermit {
    public static void main(String[] args) throws Exception {
        ReentrantLock lock = new ReentrantLock();
        new Thread().start();
        lock.lock();
        LockSupport.unpark(Thread.currentThread());
        lock.newCondition().await(5, TimeUnit.MILLISECONDS);
        LockSupport.park();
    }
}
