// expect: assertion
// why: both calls of execute can see no worker, and each starts one
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import static java.util.concurrent.TimeUnit.*;

public class CoreZeroTwoWorkers {
    interface Body { void run() throws Exception; }
    static Thread go(Body b) { Thread t = new Thread(() -> { try { b.run(); } catch (Exception e) { throw new RuntimeException(e); } }); t.start(); return t; }
    public static void main(String[] args) throws Exception {
        var p = new ThreadPoolExecutor(0, 2, 1, HOURS, new LinkedBlockingQueue<>()); var in = new AtomicInteger();
        Runnable r = () -> { assert in.incrementAndGet() == 1; in.decrementAndGet(); };
        Thread a = go(() -> p.execute(r));
        p.execute(r); a.join(); p.shutdown();
    }
}
