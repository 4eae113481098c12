// expect: deadlock
// release: 21
// until: 23
// why: the stream has a ReentrantLock, and waiting for it parks
import java.util.concurrent.locks.LockSupport;

public class PrintEatsPermit {
    public static void main(String[] args) throws Exception {
        new Thread(() -> System.out.println("other")).start();
        LockSupport.unpark(Thread.currentThread());
        System.out.println("main");
        LockSupport.park();
    }
}
