// expect: verified
// why: The periodic task is cancelled only after it has run twice.
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;

public class HeartbeatMonitor {
    public static void main(String[] args) throws Exception {
        ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
        CountDownLatch beats = new CountDownLatch(2);
        ScheduledFuture<?> task = timer.scheduleAtFixedRate(beats::countDown, 1, 1, TimeUnit.SECONDS);
        assert beats.await(1, TimeUnit.MINUTES);
        task.cancel(false);
        timer.shutdown();
    }
}
