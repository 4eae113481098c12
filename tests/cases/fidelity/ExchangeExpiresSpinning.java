// expect: assertion
// why: A short timeout can run out before the waiter parks, and then the permit is still there.
import java.util.concurrent.Exchanger;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;

public class ExchangeExpiresSpinning {
    static volatile boolean isLate;

    public static void main(String[] args) throws InterruptedException {
        Thread main = Thread.currentThread();
        new Thread(() -> {
            LockSupport.parkNanos(3_000_000_000L);
            isLate = true;
            LockSupport.unpark(main);
        }).start();
        LockSupport.unpark(main);
        try {
            new Exchanger<Integer>().exchange(1, 200, TimeUnit.MICROSECONDS);
        } catch (TimeoutException expected) {
            LockSupport.park();
        }
        assert isLate; // <- here
    }
}
