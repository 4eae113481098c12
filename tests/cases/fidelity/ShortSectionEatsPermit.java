// expect: deadlock
// why: main parks for the lock, which uses up its permit
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

public class ShortSectionEatsPermit {
    public static void main(String[] args) throws Exception {
        ReentrantLock lock = new ReentrantLock();
        new Thread(() -> {
            lock.lock();
            lock.unlock();
        }).start();
        LockSupport.unpark(Thread.currentThread());
        lock.lock();
        lock.unlock();
        LockSupport.park();
    }
}
