// expect: deadlock
// why: awaitNanos can be signalled and still give no time left, and the caller then drops the signal.
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;
import java.util.concurrent.atomic.*;
public class SignalThenExpiry {
  static final ReentrantLock lock = new ReentrantLock(); static final Condition c = lock.newCondition();
  static boolean item, firstWaits, secondWaits;
  public static void main(String[] a) throws Exception {
    Thread patient = new Thread(() -> { lock.lock(); try { while (!item) c.awaitUninterruptibly(); item = false; } finally { lock.unlock(); } });
    patient.setDaemon(true);
    Thread hasty = new Thread(() -> { lock.lock(); try { long n = 1_000_000;
        while (!item) { n = c.awaitNanos(n); if (n <= 0) return; } // gives up, dropping a signal that it may have taken
        c.signal(); } catch (InterruptedException e) { } finally { lock.unlock(); } });
    hasty.start(); patient.start();
    lock.lock(); try { item = true; c.signal(); if (a.length > 0) Thread.sleep(5); } finally { lock.unlock(); }
    patient.join();
  }
}
