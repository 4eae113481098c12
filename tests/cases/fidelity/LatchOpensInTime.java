// expect: verified
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

public class LatchOpensInTime {
    public static void main(String[] args) throws Exception {
        CountDownLatch latch = new CountDownLatch(1);
        new Thread(() -> { }).start();
        new Thread(() -> {
            try {
                assert latch.await(5000, TimeUnit.MILLISECONDS);
            } catch (InterruptedException impossible) {
                throw new IllegalStateException(impossible);
            }
        }).start();
        Thread.sleep(500);
        latch.countDown();
    }
}
