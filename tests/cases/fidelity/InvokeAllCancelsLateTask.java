// expect: outcomes
// outcome: true true
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

public class InvokeAllCancelsLateTask {
    public static void main(String[] args) throws Exception {
        Callable<Integer> endless = () -> {
            new CountDownLatch(1).await();
            return 0;
        };
        Future<Integer> late = new ForkJoinPool(1).invokeAll(List.of(endless), 5, TimeUnit.MILLISECONDS).get(0);
        System.out.println(late.isDone() + " " + late.isCancelled());
    }
}
