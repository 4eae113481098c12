// expect: deadlock
// why: two semaphores serve as locks, and are taken in opposite orders.
import java.util.concurrent.Semaphore;

public class SemaphoreCycleBesidePoller {
    static volatile int finished;

    static void work(Semaphore first, Semaphore second) {
        new Thread(() -> {
            try {
                first.acquire();
                second.acquire();
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
            second.release();
            first.release();
            synchronized (SemaphoreCycleBesidePoller.class) {
                finished++;
            }
        }).start();
    }

    public static void main(String[] args) throws InterruptedException {
        Semaphore a = new Semaphore(1), b = new Semaphore(1);
        work(a, b);
        work(b, a);
        while (finished < 2) {
            Thread.sleep(10);
        }
    }
}
