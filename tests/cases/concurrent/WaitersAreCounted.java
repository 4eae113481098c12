// expect: outcomes
// outcome: 0 false
// outcome: 1 false
// outcome: 1 true
// why: The waiter comes before or after the lock is taken, and can give up between the two questions although that lock is held.
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

public class WaitersAreCounted {
    public static void main(String[] args) {
        ReentrantLock lock = new ReentrantLock();
        Condition condition = lock.newCondition();
        new Thread(() -> {
            lock.lock();
            try {
                condition.await(1, TimeUnit.MILLISECONDS);
            } catch (InterruptedException never) {
                throw new AssertionError(never);
            } finally {
                lock.unlock();
            }
        }).start();
        lock.lock();
        System.out.print(lock.getWaitQueueLength(condition) + " " + lock.hasWaiters(condition));
        lock.unlock();
    }
}
