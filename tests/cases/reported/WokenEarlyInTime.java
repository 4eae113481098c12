// expect: verified
// why: The time before an early wake-up is counted once.
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;

public class WokenEarlyInTime {
    public static void main(String[] args) throws Exception {
        Thread main = Thread.currentThread();
        FutureTask<Void> task = new FutureTask<>(() -> {
            Thread.sleep(1500);
            LockSupport.unpark(main);
            Thread.sleep(1500);
            return null;
        });
        new Thread(task).start();
        try {
            task.get(4, TimeUnit.SECONDS);
        } catch (TimeoutException late) {
            throw new AssertionError("timed out");
        }
    }
}
