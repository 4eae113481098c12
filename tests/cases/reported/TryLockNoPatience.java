// expect: assertion
// flags: --patience 0s
// why: tryLock can see a lock held, whatever the patience.
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;
import java.util.concurrent.atomic.*;
public class TryLockNoPatience {
  public static void main(String[] a) throws Exception {
    ReentrantLock l = new ReentrantLock();
    new Thread(() -> { l.lock(); l.unlock(); }).start();
    boolean got = l.tryLock(); assert got; l.unlock();
  }
}
