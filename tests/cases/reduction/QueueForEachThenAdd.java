// expect: assertion
// why: the add can come while forEach is at the first element
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import static java.util.concurrent.TimeUnit.*;

public class QueueForEachThenAdd {
    interface Body { void run() throws Exception; }
    static Thread go(Body b) { Thread t = new Thread(() -> { try { b.run(); } catch (Exception e) { throw new RuntimeException(e); } }); t.start(); return t; }
    public static void main(String[] args) throws Exception {
        var q = new ConcurrentLinkedQueue<Integer>(List.of(1, 2)); var started = new CountDownLatch(1);
        Thread b = go(() -> { started.await(); q.add(5); });
        q.forEach(k -> { started.countDown(); assert k < 5; });
        b.join();
    }
}
