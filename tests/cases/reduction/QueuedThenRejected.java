// expect: assertion
// why: execute queues the task, sees the shutdown, and takes it out again
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import static java.util.concurrent.TimeUnit.*;

public class QueuedThenRejected {
    static volatile boolean seen;
    static Thread go(Runnable r) { Thread t = new Thread(r); t.start(); return t; }
    public static void main(String[] args) throws Exception {
        var q = new LinkedBlockingQueue<Runnable>();
        var p = new ThreadPoolExecutor(1, 1, 0, SECONDS, q, (r, e) -> { assert !seen; });
        p.submit(() -> {}).get();
        go(() -> { seen = q.size() == 1; p.shutdown(); });
        p.execute(() -> {});
    }
}
