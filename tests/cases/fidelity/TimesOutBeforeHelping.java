// expect: exception java.util.concurrent.ExecutionException
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;

/** A worker that waits for a stage in its own queue may run it, but not once its time is up. */
public class TimesOutBeforeHelping {
    public static void main(String[] args) throws Exception {
        ForkJoinPool pool = new ForkJoinPool(1);
        pool.submit(() -> CompletableFuture.supplyAsync(() -> 1, pool).get(1, TimeUnit.MICROSECONDS)).get();
    }
}
