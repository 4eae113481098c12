// expect: deadlock
// why: Two locks are taken in opposite orders. A daemon that keeps waking up does not make that any less final.
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;
import java.util.concurrent.atomic.*;
public class HeartbeatHidesDeadlock {
  static final Object A = new Object(), B = new Object();
  static void nap() { try { Thread.sleep(100); } catch (InterruptedException e) {} }
  public static void main(String[] a) throws Exception {
    Thread h = new Thread(() -> { while (true) nap(); }); h.setDaemon(true); h.start();
    new Thread(() -> { synchronized (A) { nap(); synchronized (B) { } } }).start();
    synchronized (B) { nap(); synchronized (A) { } }
  }
}
