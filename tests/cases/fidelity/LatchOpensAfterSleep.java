// expect: assertion
// why: the sleep and a stall of 700 ms outlast the timeout
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

public class LatchOpensAfterSleep {
    public static void main(String[] args) throws Exception {
        CountDownLatch latch = new CountDownLatch(1);
        new Thread(() -> { }).start();
        new Thread(() -> {
            try {
                assert latch.await(1200, TimeUnit.MILLISECONDS);
            } catch (InterruptedException impossible) {
                throw new IllegalStateException(impossible);
            }
        }).start();
        Thread.sleep(500);
        latch.countDown();
    }
}
