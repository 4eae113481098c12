// expect: assertion
// why: get can find no result, and then look at its flag only after both the result and an interrupt have come
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;

public class CompletionThenInterrupt {
    public static void main(String[] args) throws Exception {
        CompletableFuture<Integer> future = new CompletableFuture<>();
        Thread getter = new Thread(() -> {
            try {
                future.get();
            } catch (InterruptedException | ExecutionException failure) {
                throw new AssertionError(failure);
            }
        });
        getter.start();
        future.complete(1);
        getter.interrupt();
    }
}
