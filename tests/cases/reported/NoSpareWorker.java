// expect: deadlock
// why: A full pool adds no worker while another counts as running, even if that one is blocked on a latch.
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;
import java.util.concurrent.atomic.*;
public class NoSpareWorker {
  public static void main(String[] a) throws Exception {
    ForkJoinPool p = new ForkJoinPool(2); CountDownLatch gate = new CountDownLatch(1), in = new CountDownLatch(2), done = new CountDownLatch(1);
    CompletableFuture<Integer> f = new CompletableFuture<>();
    p.execute(() -> { in.countDown(); try { gate.await(); } catch (InterruptedException e) {} });
    p.execute(() -> { in.countDown(); f.join(); });
    in.await(); Thread.sleep(200);
    p.execute(() -> { f.complete(1); gate.countDown(); done.countDown(); });
    done.await();
  }
}
