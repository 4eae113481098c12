// expect: verified
// why: Main polls until the server is ready, and then waits for it with generous timeouts.
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

public class PollForReady {
    static volatile boolean ready;

    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newSingleThreadExecutor();
        Future<?> server = pool.submit(() -> { ready = true; });
        while (!ready) Thread.sleep(20);
        server.get(10, TimeUnit.SECONDS);
        pool.shutdown();
        assert pool.awaitTermination(10, TimeUnit.SECONDS);
    }
}
