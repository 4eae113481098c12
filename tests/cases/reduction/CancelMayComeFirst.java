// expect: outcomes
// outcome: done
// outcome: interrupted
// outcome: never ran
// why: Cancelling a task that is done is a single step, but the same call can also meet the task before or while it runs.
import java.util.concurrent.FutureTask;

public class CancelMayComeFirst {
    static volatile String seen = "never ran";

    public static void main(String[] args) throws Exception {
        FutureTask<Void> task = new FutureTask<>(() -> {
            seen = Thread.currentThread().isInterrupted() ? "interrupted" : "done";
        }, null);
        Thread runner = new Thread(task);
        runner.start();
        Thread.sleep(500);
        task.cancel(true);
        runner.join();
        System.out.print(seen);
    }
}
