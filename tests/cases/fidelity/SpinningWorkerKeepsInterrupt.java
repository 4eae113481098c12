// expect: assertion
// release: 21
// why: an idle worker that is signalled before it parks has not cleared its flag
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.atomic.AtomicBoolean;

public class SpinningWorkerKeepsInterrupt {
    public static void main(String[] args) throws Exception {
        ForkJoinPool pool = new ForkJoinPool(1);
        AtomicBoolean hasRun = new AtomicBoolean();
        pool.execute(ForkJoinTask.adapt(() -> {
            Thread.currentThread().interrupt();
            hasRun.set(true);
        }));
        while (!hasRun.get() || !pool.isQuiescent()) {
            Thread.onSpinWait();
        }
        CompletableFuture<Boolean> flag = new CompletableFuture<>();
        pool.execute(ForkJoinTask.adapt(() -> flag.complete(Thread.interrupted())));
        assert !flag.get();
    }
}
