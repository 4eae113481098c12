// expect: assertion
import java.util.concurrent.locks.LockSupport;

/** HotSpot takes a deadline of zero for no timeout as it sets the thread's state, and then returns at once. */
public class ParkUntilZeroShowsWaiting {
    public static void main(String[] args) {
        Thread parker = new Thread(() -> LockSupport.parkUntil(0));
        parker.start();
        assert parker.getState() != Thread.State.WAITING;
    }
}
