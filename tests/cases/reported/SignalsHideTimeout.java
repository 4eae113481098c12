// expect: assertion
// why: The time left runs down although a periodic signal keeps ending each single wait.
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;
import java.util.concurrent.atomic.*;
public class SignalsHideTimeout {
  static final ReentrantLock lock = new ReentrantLock(); static final Condition c = lock.newCondition(); static boolean ready;
  public static void main(String[] a) throws Exception {
    Thread h = new Thread(() -> { try { while (true) { lock.lock(); try { c.signalAll(); } finally { lock.unlock(); } Thread.sleep(100); } } catch (InterruptedException e) {} });
    h.setDaemon(true); h.start();
    lock.lock(); try { long n = 1_000_000_000L; while (!ready) { assert n > 0 : "timed out"; n = c.awaitNanos(n); } } finally { lock.unlock(); }
  }
}
