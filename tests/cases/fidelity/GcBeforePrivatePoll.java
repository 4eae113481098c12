// expect: assertion
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;

/** Another thread's collection fills a queue that only this thread can reach. */
public class GcBeforePrivatePoll {
    public static void main(String[] args) {
        new Thread(System::gc).start();
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        WeakReference<Object> weak = new WeakReference<>(new Object(), queue);
        assert queue.poll() == null; // <- here
        Reference.reachabilityFence(weak);
    }
}
