// expect: race java.util.AbstractList.modCount
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;

/** Each queue's lock guards the queue, and not the list that both drain to. */
public class RaceBehindDrainTo {
    static final List<Integer> SINK = new ArrayList<>(4);

    static void drain() {
        new ArrayBlockingQueue<>(1, false, List.of(1)).drainTo(SINK);
    }

    public static void main(String[] args) throws Exception {
        Thread other = new Thread(() -> drain());
        other.start();
        drain();
        other.join();
    }
}
