// expect: verified
// until: 17
// assumes: finalizers never run
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

public class FinalizedExecutorIsListed {
    public static void main(String[] args) throws Exception {
        ExecutorService executor = Executors.newSingleThreadExecutor(task -> {
            Thread thread = new Thread(task);
            thread.setDaemon(true);
            return thread;
        });
        Thread worker = executor.submit(Thread::currentThread).get();
        executor = null;
        System.gc();
        assert worker.isAlive();
    }
}
