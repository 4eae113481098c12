// expect: assertion
// why: a cleaner's thread erases its thread locals between actions
import java.lang.ref.Cleaner;
import java.util.concurrent.Semaphore;

public class CleanerDropsLocals {
    static final ThreadLocal<Integer> COUNT = ThreadLocal.withInitial(() -> 0);
    static volatile int total;

    public static void main(String[] args) throws Exception {
        Cleaner cleaner = Cleaner.create();
        Semaphore done = new Semaphore(0);
        for (int round = 0; round < 2; round++) {
            cleaner.register(new Object(), () -> {
                COUNT.set(COUNT.get() + 1);
                total = COUNT.get();
                done.release();
            });
            System.gc();
            done.acquire();
        }
        assert total == 2;
    }
}
