// expect: verified
// why: An optimistic read is used only if it validates, so x and y always match.
import java.util.concurrent.locks.StampedLock;

public class CursorPosition {
    private final StampedLock lock = new StampedLock();
    private int x, y;

    void move() {
        long stamp = lock.writeLock();
        try {
            x++;
            y++;
        } finally {
            lock.unlockWrite(stamp);
        }
    }

    int skew() {
        long stamp = lock.tryOptimisticRead();
        int skew = x - y;
        if (lock.validate(stamp)) return skew;
        stamp = lock.readLock();
        try {
            return x - y;
        } finally {
            lock.unlockRead(stamp);
        }
    }

    public static void main(String[] args) throws Exception {
        CursorPosition cursor = new CursorPosition();
        Thread mouse = new Thread(cursor::move);
        mouse.start();
        assert cursor.skew() == 0;
        mouse.join();
    }
}
