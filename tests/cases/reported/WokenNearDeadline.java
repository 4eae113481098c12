// expect: verified
// why: An early wake-up does not use up the rest of a timeout.
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

public class WokenNearDeadline {
    public static void main(String[] args) throws Exception {
        Thread main = Thread.currentThread();
        FutureTask<Void> task = new FutureTask<>(() -> {
            Thread.sleep(1500);
            LockSupport.unpark(main);
            return null;
        });
        new Thread(task).start();
        task.get(3, TimeUnit.SECONDS);
    }
}
