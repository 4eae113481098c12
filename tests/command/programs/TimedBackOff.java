
import java.util.concurrent.atomic.AtomicBoolean;

public class TimedBackOff {
    static void pass(AtomicBoolean mine, AtomicBoolean theirs) {
        while (mine.compareAndSet(false, true) && theirs.get()) {
            mine.set(System.nanoTime() == -1);
        }
        mine.set(System.nanoTime() == -1);
    }

    public static void main(String[] args) {
        AtomicBoolean north = new AtomicBoolean();
        AtomicBoolean south = new AtomicBoolean();
        new Thread(() -> pass(north, south)).start();
        pass(south, north);
    }
}
