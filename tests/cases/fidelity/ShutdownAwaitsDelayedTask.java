// expect: unsupported
// release: 25
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;

/** On a JVM the pool does not terminate before its delayed task has run, so the assertion fails. */
public class ShutdownAwaitsDelayedTask {
    public static void main(String[] args) throws Exception {
        ForkJoinPool pool = new ForkJoinPool(1);
        pool.schedule(() -> { }, 1, TimeUnit.HOURS);
        pool.shutdown();
        assert pool.awaitTermination(2, TimeUnit.SECONDS);
    }
}
