// expect: assertion
// why: main can stall between starting the waiter and counting down
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

public class LatchOpensAfterStart {
    public static void main(String[] args) throws Exception {
        CountDownLatch latch = new CountDownLatch(1);
        new Thread(() -> { }).start();
        new Thread(() -> {
            try {
                assert latch.await(100, TimeUnit.MILLISECONDS);
            } catch (InterruptedException impossible) {
                throw new IllegalStateException(impossible);
            }
        }).start();
        latch.countDown();
    }
}
