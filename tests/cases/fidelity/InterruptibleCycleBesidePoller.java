// expect: deadlock
// why: nobody interrupts the two workers, and main polls for their end.
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

public class InterruptibleCycleBesidePoller {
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
            synchronized (InterruptibleCycleBesidePoller.class) {
                finished++;
            }
        }).start();
    }

    public static void main(String[] args) throws InterruptedException {
        Lock a = new ReentrantLock(), b = new ReentrantLock();
        work(a, b);
        work(b, a);
        while (finished < 2) {
            Thread.sleep(10);
        }
    }
}
