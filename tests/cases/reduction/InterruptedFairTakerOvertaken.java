// expect: assertion
// why: a taker can find its flag clear, and then take the lock only after an interrupt and an offer
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;

public class InterruptedFairTakerOvertaken {
    static volatile boolean hasTaken;

    public static void main(String[] args) throws InterruptedException {
        BlockingQueue<Integer> queue = new ArrayBlockingQueue<>(1, true);
        queue.add(1);
        Thread taker = new Thread(() -> {
            try {
                hasTaken = queue.take() != null;
            } catch (InterruptedException expected) {
                // This is how most runs end.
            }
        });
        taker.start();
        taker.interrupt();
        boolean hadRoom = queue.offer(2);
        taker.join();
        assert hadRoom || !hasTaken;
    }
}
