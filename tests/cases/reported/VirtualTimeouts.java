// expect: assertion
// release: 21
// why: Each kind of timed wait ends in a virtual thread too.
import java.util.concurrent.*;
import java.util.concurrent.locks.*;
public class VirtualTimeouts {
  public static void main(String[] a) throws Exception {
    StampedLock s = new StampedLock(); s.writeLock(); ReentrantLock l = new ReentrantLock(); l.lock();
    Runnable r = () -> { try { switch (a[0]) {
      case "ft" -> new FutureTask<>(() -> 1).get(2, TimeUnit.SECONDS);
      case "cf" -> new CompletableFuture<>().get(2, TimeUnit.SECONDS);
      case "fj" -> ForkJoinTask.adapt(() -> {}).get(2, TimeUnit.SECONDS);
      case "st" -> s.tryReadLock(2, TimeUnit.SECONDS);
      case "rl" -> l.tryLock(2, TimeUnit.SECONDS);
      case "bq" -> new ArrayBlockingQueue<>(1).poll(2, TimeUnit.SECONDS);
    } } catch (Exception e) { } };
    Thread t = Thread.ofVirtual().start(r); t.join(); assert false : "timed out";
  }
}
