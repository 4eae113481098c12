// expect: exception java.util.concurrent.TimeoutException
// why: The same timeout fires on a latch, beside a poller that waits instead of sleeping.
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;
import java.util.concurrent.atomic.*;
public class PollerHidesTimeout2 {
  public static void main(String[] a) throws Exception {
    CountDownLatch done = new CountDownLatch(1), stop = new CountDownLatch(1);
    Thread h = new Thread(() -> { try { while (!stop.await(100, TimeUnit.MILLISECONDS)) { } } catch (InterruptedException e) {} });
    h.setDaemon(true); if (a.length == 0) h.start();
    new Thread(() -> { try { Thread.sleep(2000); } catch (InterruptedException e) {} done.countDown(); }).start();
    if (!done.await(1, TimeUnit.SECONDS)) throw new TimeoutException();
  }
}
