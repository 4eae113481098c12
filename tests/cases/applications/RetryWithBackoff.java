// expect: verified
// why: Whatever the jitter, the third attempt at the latest succeeds.
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

public class RetryWithBackoff {
    static final AtomicInteger failuresLeft = new AtomicInteger(2);

    static boolean call() throws InterruptedException {
        for (int attempt = 0; attempt < 3; attempt++) {
            if (failuresLeft.getAndDecrement() <= 0) return true;
            Thread.sleep((10L << attempt) + ThreadLocalRandom.current().nextInt(10));
        }
        return false;
    }

    public static void main(String[] args) throws Exception {
        FutureTask<Boolean> other = new FutureTask<>(RetryWithBackoff::call);
        new Thread(other).start();
        assert call() && other.get(2, TimeUnit.SECONDS);
    }
}
