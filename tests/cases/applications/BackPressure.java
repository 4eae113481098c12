// expect: verified
// why: With a full queue the caller runs the job itself, so none is lost.
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

public class BackPressure {
    public static void main(String[] args) throws Exception {
        AtomicInteger done = new AtomicInteger();
        ThreadPoolExecutor pool = new ThreadPoolExecutor(1, 1, 30, TimeUnit.SECONDS, new ArrayBlockingQueue<>(1),
                new ThreadPoolExecutor.CallerRunsPolicy());
        pool.allowCoreThreadTimeOut(true);
        for (int i = 0; i < 3; i++) pool.execute(done::incrementAndGet);
        pool.shutdown();
        assert pool.awaitTermination(1, TimeUnit.MINUTES) && done.get() == 3;
    }
}
