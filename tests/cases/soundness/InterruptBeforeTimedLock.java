// expect: assertion
// why: the interrupt can come between the worker's own look at its flag and the one that tryLock takes.
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;

public class InterruptBeforeTimedLock {
    static final ReentrantLock lock = new ReentrantLock();

    public static void main(String[] args) {
        Thread worker = new Thread(() -> {
            try {
                if (!Thread.interrupted() && lock.tryLock(5, TimeUnit.SECONDS)) {
                    lock.unlock();
                }
            } catch (InterruptedException e) {
                assert false; // <- here
            }
        });
        worker.start();
        worker.interrupt();
    }
}
