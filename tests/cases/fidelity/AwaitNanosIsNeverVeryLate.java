// expect: verified
// assumes: awaitNanos
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** On a JVM, the thread is usually more than a nanosecond late. */
public class AwaitNanosIsNeverVeryLate {
    public static void main(String[] args) throws Exception {
        Lock lock = new ReentrantLock();
        lock.lock();
        assert lock.newCondition().awaitNanos(1_000_000) >= -1;
    }
}
