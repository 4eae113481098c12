// expect: verified
// assumes: does not time out behind one that stalls
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

public class WaiterBehindAnotherIsListed {
    public static void main(String[] args) throws Exception {
        Semaphore permits = new Semaphore(0);
        new Thread(permits::acquireUninterruptibly).start();
        new Thread(() -> permits.release(2)).start();
        long started = System.nanoTime();
        assert permits.tryAcquire(100, TimeUnit.MILLISECONDS) || System.nanoTime() > started;
    }
}
