// expect: verified
// assumes: --processors
// does not assume: expire
import java.util.concurrent.ForkJoinPool;

/** The common pool's size follows from the number of processors. */
public class CommonPoolSizeIsAssumed {
    public static void main(String[] args) {
        assert ForkJoinPool.getCommonPoolParallelism() == 1;
    }
}
