// expect: assertion
// why: A thread that waits in lock() clears its interrupt flag until it has the lock, and another thread can see that.
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;
import java.util.concurrent.atomic.*;
public class LockHidesInterrupt {
  public static void main(String[] a) throws Exception {
    ReentrantLock l = new ReentrantLock(); l.lock();
    Thread t = new Thread(() -> { l.lock(); l.unlock(); }); t.setDaemon(true); t.start();
    t.interrupt(); Thread.sleep(200); assert t.isInterrupted(); l.unlock();
  }
}
