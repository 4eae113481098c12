// expect: assertion
// why: The completion service gives results in the order of completion, not of submission.
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

public class FastestMirror {
    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(2);
        CompletionService<String> mirrors = new ExecutorCompletionService<>(pool);
        mirrors.submit(() -> "primary");
        mirrors.submit(() -> "backup");
        String first = mirrors.take().get();
        pool.shutdownNow();
        assert first.equals("primary"); // <- here
    }
}
