// expect: assertion
// why: a caller that stalls between reading the clock and queueing its task lets a later task go first, and two periods are then due
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

public class ScheduledBehindItsClock {
    static volatile boolean hasRunLater;
    static volatile int runsAfterLater;

    public static void main(String[] args) throws InterruptedException {
        ScheduledExecutorService timer = Executors.newScheduledThreadPool(1);
        timer.schedule(() -> hasRunLater = true, 600, TimeUnit.MILLISECONDS);
        timer.scheduleAtFixedRate(() -> runsAfterLater += hasRunLater ? 1 : 0, 0, 600, TimeUnit.MILLISECONDS);
        timer.shutdown();
        timer.awaitTermination(5, TimeUnit.SECONDS);
        assert runsAfterLater < 2;
    }
}
