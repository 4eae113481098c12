// expect: exception java.lang.Error
// until: 21
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** A read lock that is never released runs out of holds. */
public class TooManyReadHolds {
    public static void main(String[] args) {
        Lock lock = new ReentrantReadWriteLock().readLock();
        for (int i = 0; i < 1 << 16; i++) {
            lock.lock();
        }
    }
}
