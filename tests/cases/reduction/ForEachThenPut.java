// expect: assertion
// why: the put can come while forEach is between bins 1 and 5
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import static java.util.concurrent.TimeUnit.*;

public class ForEachThenPut {
    interface Body { void run() throws Exception; }
    static Thread go(Body b) { Thread t = new Thread(() -> { try { b.run(); } catch (Exception e) { throw new RuntimeException(e); } }); t.start(); return t; }
    public static void main(String[] args) throws Exception {
        var m = new ConcurrentHashMap<Integer, Integer>(); m.put(1, 1); var started = new CountDownLatch(1);
        Thread b = go(() -> { started.await(); m.put(5, 5); });
        m.forEach((k, v) -> { started.countDown(); assert k == 1; });
        b.join();
    }
}
