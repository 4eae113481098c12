// expect: deadlock
// why: main parks for the lock, which uses up the permit that the holder has granted
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

public class EndedHolderAtePermit {
    public static void main(String[] args) throws Exception {
        ReentrantLock lock = new ReentrantLock();
        Thread main = Thread.currentThread();
        new Thread(() -> {
            lock.lock();
            LockSupport.unpark(main);
            lock.unlock();
        }).start();
        lock.lock();
        lock.unlock();
        LockSupport.park();
    }
}
