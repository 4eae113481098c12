// expect: verified
// release: 21
// why: the scheduler of virtual threads is the first pool
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;

public class SchedulerTakesPoolNumber {
    public static void main(String[] args) throws Exception {
        Thread.startVirtualThread(() -> { }).join();
        CompletableFuture<String> name = new CompletableFuture<>();
        new ForkJoinPool(1).execute(() -> name.complete(Thread.currentThread().getName()));
        assert name.get().startsWith("ForkJoinPool-2-");
    }
}
