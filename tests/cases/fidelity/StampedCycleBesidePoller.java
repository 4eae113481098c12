// expect: deadlock
// why: a StampedLock has no owner, and the two workers still wait for each other.
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.StampedLock;

public class StampedCycleBesidePoller {
    static volatile int finished;

    static void work(Lock first, Lock second) {
        new Thread(() -> {
            try {
                first.lockInterruptibly();
                second.lockInterruptibly();
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
            second.unlock();
            first.unlock();
            synchronized (StampedCycleBesidePoller.class) {
                finished++;
            }
        }).start();
    }

    public static void main(String[] args) throws InterruptedException {
        Lock a = new StampedLock().asWriteLock(), b = new StampedLock().asWriteLock();
        work(a, b);
        work(b, a);
        while (finished < 2) {
            Thread.sleep(10);
        }
    }
}
