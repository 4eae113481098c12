// expect: verified
// release: 21
// assumes: joins a virtual thread has no blocker
import java.util.concurrent.locks.LockSupport;

public class VirtualJoinBlockerIsListed {
    public static void main(String[] args) throws Exception {
        Thread main = Thread.currentThread();
        Thread.startVirtualThread(() -> LockSupport.getBlocker(main)).join();
    }
}
