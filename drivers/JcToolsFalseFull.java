import java.util.Queue;
import org.jctools.queues.MpmcArrayQueue;

/** A thread that has just taken an item from a full queue has room to add one. JCTools 2.0.1 can refuse it. */
public class JcToolsFalseFull {
    public static void main(String[] args) throws InterruptedException {
        Queue<Integer> queue = new MpmcArrayQueue<>(2);
        queue.add(1);
        queue.add(2);

        Thread other = new Thread(queue::poll);
        other.start();
        boolean accepted = queue.offer(queue.poll());
        other.join();

        assert accepted : "the queue claims to be full";
    }
}
