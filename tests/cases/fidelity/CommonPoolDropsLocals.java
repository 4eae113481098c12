// expect: assertion
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Semaphore;

/** A worker of the common pool drops its thread-local values when it runs out of tasks. */
public class CommonPoolDropsLocals {
    static final ThreadLocal<String> USER = new ThreadLocal<>();
    static volatile String seen;

    public static void main(String[] args) throws Exception {
        System.setProperty("java.util.concurrent.ForkJoinPool.common.parallelism", "1");
        Semaphore done = new Semaphore(0);
        ForkJoinPool.commonPool().execute(() -> {
            USER.set("alice");
            done.release();
        });
        done.acquire();
        Thread.sleep(200);
        ForkJoinPool.commonPool().execute(() -> {
            seen = USER.get();
            done.release();
        });
        done.acquire();
        assert seen != null;
    }
}
