// expect: verified
// why: The time that it takes to get the lock back counts towards awaitNanos.
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

public class SignalledButLate {
    public static void main(String[] args) throws InterruptedException {
        ReentrantLock lock = new ReentrantLock();
        Condition ready = lock.newCondition();
        lock.lock();
        new Thread(() -> {
            lock.lock();
            try {
                ready.signal();
                new java.util.concurrent.CountDownLatch(1).await(3, TimeUnit.SECONDS);
            } catch (InterruptedException never) {
                throw new AssertionError(never);
            } finally {
                lock.unlock();
            }
        }).start();
        assert ready.awaitNanos(TimeUnit.SECONDS.toNanos(2)) <= 0;
        lock.unlock();
    }
}
