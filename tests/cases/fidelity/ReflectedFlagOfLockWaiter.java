// expect: assertion
// why: lock() clears the flag while it waits
import java.util.concurrent.locks.ReentrantLock;

public class ReflectedFlagOfLockWaiter {
    public static void main(String[] args) throws Exception {
        ReentrantLock lock = new ReentrantLock();
        Thread waiter = new Thread(lock::lock);
        lock.lock();
        waiter.start();
        waiter.interrupt();
        assert (boolean) Thread.class.getMethod("isInterrupted").invoke(waiter);
        lock.unlock();
    }
}
