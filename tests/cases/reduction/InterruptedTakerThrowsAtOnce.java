// expect: verified
// why: only a taker that was waiting already may get an element in spite of its interrupt
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

public class InterruptedTakerThrowsAtOnce {
    public static void main(String[] args) {
        BlockingQueue<Integer> queue = new LinkedBlockingQueue<>();
        new Thread(() -> queue.add(1)).start();
        queue.offer(2);
        Thread.currentThread().interrupt();
        queue.offer(3);
        try {
            queue.take();
            assert false;
        } catch (InterruptedException expected) {
            assert !Thread.interrupted();
        }
    }
}
