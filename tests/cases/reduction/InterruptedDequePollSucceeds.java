// expect: assertion
// why: a timed poll that is waiting already can be signalled before it notices its interrupt
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.TimeUnit;

public class InterruptedDequePollSucceeds {
    public static void main(String[] args) throws InterruptedException {
        BlockingQueue<Integer> queue = new LinkedBlockingDeque<>();
        Thread poller = new Thread(() -> {
            try {
                assert queue.poll(1, TimeUnit.MINUTES) == null;
            } catch (InterruptedException expected) {
                // This is how most runs end.
            }
        });
        poller.start();
        poller.interrupt();
        queue.offer(1);
        poller.join();
    }
}
