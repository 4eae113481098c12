// expect: assertion
// why: a taker can find its flag clear, and then take the lock only after an interrupt and an addition
import java.util.concurrent.DelayQueue;
import java.util.concurrent.Delayed;
import java.util.concurrent.TimeUnit;

public class InterruptedDelayTakerOvertaken {
    static volatile int taken;

    record Due(int rank) implements Delayed {
        @Override
        public long getDelay(TimeUnit unit) {
            return 0;
        }

        @Override
        public int compareTo(Delayed other) {
            return Integer.compare(rank, ((Due) other).rank);
        }
    }

    public static void main(String[] args) throws InterruptedException {
        DelayQueue<Due> queue = new DelayQueue<>();
        queue.add(new Due(2));
        Thread taker = new Thread(() -> {
            try {
                taken = queue.take().rank();
            } catch (InterruptedException expected) {
                // This is how most runs end.
            }
        });
        taker.start();
        taker.interrupt();
        queue.add(new Due(1));
        taker.join();
        assert taken != 1;
    }
}
