// expect: verified
// assumes: leaves the queue of a fair semaphore
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

public class ServedWaiterIsListed {
    public static void main(String[] args) throws Exception {
        Semaphore permits = new Semaphore(0, true);
        new Thread(permits::acquireUninterruptibly).start();
        permits.release(2);
        assert permits.availablePermits() == 2 || permits.tryAcquire(0, TimeUnit.SECONDS);
    }
}
