// expect: assertion
// why: get can find no result, and then look at its flag only after both the result and an interrupt have come
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

public class ResultThenInterrupt {
    public static void main(String[] args) throws Exception {
        FutureTask<Integer> future = new FutureTask<>(() -> 1);
        Thread getter = new Thread(() -> {
            try {
                future.get();
            } catch (InterruptedException | ExecutionException failure) {
                throw new AssertionError(failure);
            }
        });
        getter.start();
        future.run();
        getter.interrupt();
    }
}
