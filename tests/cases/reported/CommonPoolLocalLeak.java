// expect: assertion
// why: A worker of the common pool may keep a thread-local value from one task to the next.
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;
import java.util.concurrent.atomic.*;
public class CommonPoolLocalLeak {
  static final ThreadLocal<String> user = new ThreadLocal<>(); static volatile String seen;
  public static void main(String[] a) throws Exception {
    CountDownLatch done = new CountDownLatch(1), go = new CountDownLatch(1);
    ForkJoinPool.commonPool().execute(() -> { user.set("alice"); try { go.await(); } catch (InterruptedException e) {} });
    ForkJoinPool.commonPool().execute(() -> { seen = user.get(); done.countDown(); });
    go.countDown(); done.await(); assert seen == null : seen;
  }
}
