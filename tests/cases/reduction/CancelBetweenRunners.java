// expect: assertion
// why: the second runner gives way to the first, which then finds the task cancelled, so nobody runs it
import java.util.concurrent.FutureTask;

public class CancelBetweenRunners {
    static volatile boolean ran;

    public static void main(String[] args) throws Exception {
        FutureTask<Boolean> task = new FutureTask<>(() -> ran = true);
        Thread first = new Thread(task);
        first.start();
        task.run();
        task.cancel(false);
        first.join();
        assert ran;
    }
}
