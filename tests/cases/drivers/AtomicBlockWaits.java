// expect: assertion
// why: the block has to wait while the reader holds the lock, and the reader then sees it half done.
import bogorvm.Verify;

public class AtomicBlockWaits {
    static final Object lock = new Object();
    static int busy;

    public static void main(String[] args) {
        new Thread(() -> {
            synchronized (lock) {
                assert busy == 0; // <- here
            }
        }).start();
        Verify.atomic(() -> {
            busy = 1;
            synchronized (lock) {
                busy = 0;
            }
        });
    }
}
