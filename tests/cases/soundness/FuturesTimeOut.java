// expect: outcomes
// outcome: 1 late
// outcome: late late
// why: A future that is only completed later may or may not miss a short timeout, and one that never is misses even a long one, however often it is asked.
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

public class FuturesTimeOut {
    static String ask(Future<?> future, long millis) throws Exception {
        try {
            return String.valueOf(future.get(millis, TimeUnit.MILLISECONDS));
        } catch (TimeoutException e) {
            return "late";
        }
    }

    public static void main(String[] args) throws Exception {
        FutureTask<Integer> soon = new FutureTask<>(() -> 1);
        new Thread(soon).start();
        String first = ask(soon, 10);
        while (ask(soon, 10).equals("late")) { }
        CompletableFuture<Integer> never = new CompletableFuture<>();
        for (int i = 0; i < 5; i++) ask(never, 5_000);
        System.out.println(first + " " + ask(never, 5_000));
    }
}
