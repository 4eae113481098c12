// expect: assertion
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

public class LockClearsBlocker {
    public static void main(String[] args) throws Exception {
        ReentrantLock lock = new ReentrantLock();
        new Thread(() -> {
            lock.lock();
            lock.unlock();
        }).start();
        LockSupport.setCurrentBlocker("mine");
        lock.lock();
        lock.unlock();
        assert LockSupport.getBlocker(Thread.currentThread()) != null;
    }
}
