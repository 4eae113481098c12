// expect: exception java.util.concurrent.RejectedExecutionException
// release: 25
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;

public class ScheduleAfterShutdown {
    public static void main(String[] args) {
        ForkJoinPool pool = new ForkJoinPool(1);
        pool.shutdown();
        pool.schedule(() -> { }, 1, TimeUnit.HOURS);
    }
}
