// expect: assertion
// why: A blocked worker gets a spare even while no task is queued, so two tasks can later overlap in a pool of one.
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;
import java.util.concurrent.atomic.*;
public class LateSpare {
  static volatile boolean inside;
  public static void main(String[] a) throws Exception {
    ForkJoinPool p = new ForkJoinPool(1); CountDownLatch done = new CountDownLatch(1); AtomicBoolean overlap = new AtomicBoolean();
    p.execute(() -> { try { ForkJoinPool.managedBlock(new ForkJoinPool.ManagedBlocker() { public boolean block() { return true; } public boolean isReleasable() { return false; } }); } catch (InterruptedException e) {}
      inside = true; p.execute(() -> { overlap.set(inside); done.countDown(); }); try { Thread.sleep(100); } catch (InterruptedException e) {} inside = false; });
    done.await(); assert !overlap.get();
  }
}
