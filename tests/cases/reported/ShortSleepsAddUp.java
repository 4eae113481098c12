// expect: exception java.util.concurrent.TimeoutException
// why: Four sleeps of half a second outlast a timeout of one second.
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;
import java.util.concurrent.atomic.*;
public class ShortSleepsAddUp {
  public static void main(String[] a) throws Exception {
    FutureTask<Integer> f = new FutureTask<>(() -> { for (int i = 0; i < 4; i++) Thread.sleep(500); return 1; });
    new Thread(f).start(); f.get(1, TimeUnit.SECONDS);
  }
}
