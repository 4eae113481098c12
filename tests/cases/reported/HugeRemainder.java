// expect: verified
// flags: --real-locks
// why: What a timed-out awaitNanos gives is near zero, so adding up the time waited does not overflow.
import java.util.concurrent.locks.*;
public class HugeRemainder { public static void main(String[] a) throws Exception {
  new Thread(() -> {}).start();
  ReentrantLock l = new ReentrantLock(); Condition c = l.newCondition(); l.lock();
  long waited = 0; for (int i = 0; i < 3; i++) waited += 1_000_000 - c.awaitNanos(1_000_000);
  assert waited >= 3_000_000 : waited; } }
