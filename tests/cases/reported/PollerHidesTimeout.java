// expect: exception java.util.concurrent.TimeoutException
// why: The task sleeps for longer than main waits, and an unrelated poller changes nothing about that.
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;
import java.util.concurrent.atomic.*;
public class PollerHidesTimeout {
  public static void main(String[] a) throws Exception {
    Thread h = new Thread(() -> { try { while (true) Thread.sleep(100); } catch (InterruptedException e) {} });
    h.setDaemon(true); if (a.length == 0) h.start();
    FutureTask<Integer> f = new FutureTask<>(() -> { Thread.sleep(2000); return 1; });
    new Thread(f).start(); f.get(1, TimeUnit.SECONDS);
  }
}
