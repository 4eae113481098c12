// expect: verified
// assumes: idle workers of a fork/join pool never expire
// assumes: getPoolIndex
// does not assume: common pool
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;

/** On a JVM, the second task gets a new worker if main is slow enough, and a worker's index can be larger. */
public class WorkersNeverExpire {
    public static void main(String[] args) throws Exception {
        ForkJoinPool pool = new ForkJoinPool(1);
        Thread first = pool.submit(Thread::currentThread).get();
        assert first == pool.submit(Thread::currentThread).get();
        assert ((ForkJoinWorkerThread) first).getPoolIndex() == 0;
    }
}
