// expect: verified
// release: 21
import java.util.concurrent.locks.LockSupport;

/** A virtual thread has its permit after a sleep, so its next park returns at once. */
public class VirtualSleepLeavesPermit {
    public static void main(String[] args) throws Exception {
        Thread.startVirtualThread(() -> {
            try {
                Thread.sleep(1);
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
            LockSupport.park();
        }).join();
    }
}
