// expect: deadlock
import java.util.concurrent.Exchanger;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;

/** An exchange that waits parks, which uses up a permit that was meant for a later park. */
public class ExchangeEatsPermit {
    public static void main(String[] args) throws Throwable {
        LockSupport.unpark(Thread.currentThread());
        try {
            new Exchanger<String>().exchange("x", 200, TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            LockSupport.park();
        }
    }
}
