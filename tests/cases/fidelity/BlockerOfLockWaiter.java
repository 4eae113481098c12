// expect: assertion
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;

/** A thread that waits for a permit is parked, and has a blocker. */
public class BlockerOfLockWaiter {
    public static void main(String[] args) throws Exception {
        Semaphore permits = new Semaphore(0);
        Thread waiter = new Thread(permits::acquireUninterruptibly);
        waiter.start();
        Thread.sleep(200);
        Object blocker = LockSupport.getBlocker(waiter);
        permits.release();
        assert blocker == null;
    }
}
