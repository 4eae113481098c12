// expect: assertion
// why: After a timeout, awaitNanos may give less than zero.
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

public class AwaitOvershoots {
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
                throw new IllegalStateException(never);
            } finally {
                lock.unlock();
            }
        }).start();
        long left = ready.awaitNanos(TimeUnit.SECONDS.toNanos(2));
        lock.unlock();
        assert left >= 0;
    }
}
