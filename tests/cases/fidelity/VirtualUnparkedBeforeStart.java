// expect: verified
// release: 21
import java.util.concurrent.locks.LockSupport;

public class VirtualUnparkedBeforeStart {
    public static void main(String[] args) throws Exception {
        Thread thread = Thread.ofVirtual().unstarted(LockSupport::park);
        LockSupport.unpark(thread);
        thread.start();
        thread.join();
    }
}
