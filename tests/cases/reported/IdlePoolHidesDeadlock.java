// expect: deadlock
// why: Two locks are taken in opposite orders, beside a worker that polls an empty queue for ever.
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;
import java.util.concurrent.atomic.*;
public class IdlePoolHidesDeadlock {
  static final Object A = new Object(), B = new Object(); static volatile boolean stop;
  static void nap() { try { Thread.sleep(100); } catch (InterruptedException e) {} }
  public static void main(String[] a) throws Exception {
    BlockingQueue<String> q = new LinkedBlockingQueue<>();
    new Thread(() -> { try { while (!stop) q.poll(5, TimeUnit.SECONDS); } catch (InterruptedException e) {} }).start();
    Thread t = new Thread(() -> { synchronized (A) { nap(); synchronized (B) { } } }); t.start();
    synchronized (B) { nap(); synchronized (A) { } }
    t.join(); stop = true;
  }
}
