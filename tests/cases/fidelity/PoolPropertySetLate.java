// expect: deadlock
// assumes: ForkJoinPool.common.parallelism
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ForkJoinPool;

/** The common pool reads its properties when it is first used, which a proof assumes to be before the first thread starts. */
public class PoolPropertySetLate {
    public static void main(String[] args) throws Exception {
        new Thread().start();
        System.setProperty("java.util.concurrent.ForkJoinPool.common.parallelism", "0");
        CountDownLatch ran = new CountDownLatch(1);
        ForkJoinPool.commonPool().execute(ran::countDown);
        ran.await();
    }
}
