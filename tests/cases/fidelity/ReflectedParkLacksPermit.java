// expect: deadlock
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

public class ReflectedParkLacksPermit {
    public static void main(String[] args) throws Exception {
        ReentrantLock lock = new ReentrantLock();
        new Thread(() -> {
            lock.lock();
            lock.unlock();
        }).start();
        LockSupport.unpark(Thread.currentThread());
        lock.lock();
        lock.unlock();
        LockSupport.class.getMethod("park").invoke(null);
    }
}
