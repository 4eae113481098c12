// expect: assertion
import java.util.concurrent.atomic.AtomicBoolean;

/** A join takes the thread's monitor, and so does that thread as it ends. The joiner can be seen BLOCKED. */
public class BlockedInJoin {
    static boolean blocked;

    public static void main(String[] args) throws Throwable {
        // A real JVM needs some rounds; the checker needs one.
        for (int round = Integer.getInteger("rounds", 1); round > 0; round--) {
            Thread main = Thread.currentThread();
            Thread worker = new Thread(() -> { });
            AtomicBoolean joined = new AtomicBoolean();
            Thread observer = new Thread(() -> {
                while (!joined.get()) {
                    blocked |= main.getState() == Thread.State.BLOCKED && !joined.get();
                }
            });
            observer.start();
            worker.start();
            worker.join();
            joined.set(true);
            observer.join();
            assert !blocked;
        }
    }
}
