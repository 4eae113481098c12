// expect: assertion
// why: lock() restores the flag through Thread.interrupt
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;

public class LockCallsOverriddenInterrupt {
    public static void main(String[] args) throws Exception {
        AtomicInteger calls = new AtomicInteger();
        ReentrantLock lock = new ReentrantLock();
        Thread waiter = new Thread(lock::lock) {
            @Override
            public void interrupt() {
                calls.incrementAndGet();
                super.interrupt();
            }
        };
        lock.lock();
        waiter.start();
        waiter.interrupt();
        lock.unlock();
        waiter.join();
        assert calls.get() == 1;
    }
}
