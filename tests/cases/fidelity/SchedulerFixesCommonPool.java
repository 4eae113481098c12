// expect: assertion
// release: 21
// why: making the first virtual thread also makes the common pool
import java.util.concurrent.ForkJoinPool;

public class SchedulerFixesCommonPool {
    public static void main(String[] args) throws Exception {
        Thread.ofVirtual().unstarted(() -> { });
        System.setProperty("java.util.concurrent.ForkJoinPool.common.parallelism", "77");
        assert ForkJoinPool.commonPool().getParallelism() == 77;
    }
}
