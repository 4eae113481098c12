// expect: verified
// does not assume: never fails spuriously
// does not assume: weaker than volatile
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;

/** The JDK's own use of weak operations is its own business. */
public class StrongAtomicsAreNotListed {
    public static void main(String[] args) throws Exception {
        AtomicInteger cell = new AtomicInteger();
        ConcurrentLinkedQueue<Integer> queue = new ConcurrentLinkedQueue<>();
        Runnable work = () -> queue.add(cell.updateAndGet(count -> count + 1));
        Thread other = new Thread(work);
        other.start();
        work.run();
        other.join();
    }
}
