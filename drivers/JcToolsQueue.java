import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.jctools.queues.MpmcArrayQueue;
import org.jctools.queues.MpscArrayQueue;
import org.jctools.queues.MpscLinkedQueue;
import org.jctools.queues.MpscUnboundedArrayQueue;
import org.jctools.queues.SpscArrayQueue;

/**
 * Two producers and a consumer share the queue that the argument names. No item may be lost, doubled or overtaken by a
 * later one of its producer. The single-producer queue is the wrong choice for that.
 */
public class JcToolsQueue {
    public static void main(String[] args) throws InterruptedException {
        Queue<Integer> queue = switch (args[0]) {
            case "mpsc" -> new MpscArrayQueue<>(4);
            case "mpmc" -> new MpmcArrayQueue<>(4);
            case "linked" -> new MpscLinkedQueue<>();
            case "unbounded" -> new MpscUnboundedArrayQueue<>(2);
            case "spsc" -> new SpscArrayQueue<>(4);
            default -> throw new IllegalArgumentException(args[0]);
        };
        Thread first = new Thread(() -> queue.addAll(List.of(1, 2)));
        Thread second = new Thread(() -> queue.add(3));
        List<Integer> taken = new ArrayList<>();

        first.start();
        second.start();
        drain(queue, taken);
        first.join();
        second.join();
        drain(queue, taken);

        assert taken.size() == 3 && taken.containsAll(List.of(1, 2, 3)) : "took " + taken;
        assert taken.indexOf(1) < taken.indexOf(2) : "out of order: " + taken;
    }

    private static void drain(Queue<Integer> queue, List<Integer> taken) {
        for (Integer item = queue.poll(); item != null; item = queue.poll()) {
            taken.add(item);
        }
    }
}
