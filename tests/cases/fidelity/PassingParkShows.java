// expect: assertion
// why: HotSpot marks the thread as waiting before it looks at the permit
import java.util.concurrent.locks.LockSupport;

public class PassingParkShows {
    public static void main(String[] args) throws Exception {
        Thread thread = new Thread(() -> {
            LockSupport.unpark(Thread.currentThread());
            LockSupport.park();
        });
        thread.start();
        assert thread.getState() != Thread.State.WAITING;
    }
}
