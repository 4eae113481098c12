// expect: assertion
// until: 17
// why: Thread.exit drops the task
import java.util.concurrent.atomic.AtomicInteger;

public class RunAfterStart {
    public static void main(String[] args) throws Exception {
        AtomicInteger runs = new AtomicInteger();
        Thread thread = new Thread(runs::incrementAndGet);
        thread.start();
        try {
            thread.run();
        } catch (NullPointerException droppedMeanwhile) {
            return;
        }
        thread.join();
        assert runs.get() == 2;
    }
}
