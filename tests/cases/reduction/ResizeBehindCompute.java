// expect: deadlock
// why: the put resizes under the monitor, and needs the bin of a compute that waits for the monitor
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import static java.util.concurrent.TimeUnit.*;

public class ResizeBehindCompute {
    interface Body { void run() throws Exception; }
    static Thread go(Body b) { Thread t = new Thread(() -> { try { b.run(); } catch (Exception e) { throw new RuntimeException(e); } }); t.start(); return t; }
    public static void main(String[] args) throws Exception {
        var m = new ConcurrentHashMap<Integer, Integer>(); for (int i = 2; i < 13; i++) m.put(i, i); Object lock = new Object();
        Thread a = go(() -> m.computeIfAbsent(1, k -> { synchronized (lock) { return 1; } }));
        Thread b = go(() -> { synchronized (lock) { m.put(14, 2); } }); a.join(); b.join();
    }
}
