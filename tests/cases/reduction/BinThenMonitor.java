// expect: deadlock
// why: keys 1 and 17 share a bin; one thread takes the bin and then the monitor, the other the reverse
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import static java.util.concurrent.TimeUnit.*;

public class BinThenMonitor {
    interface Body { void run() throws Exception; }
    static Thread go(Body b) { Thread t = new Thread(() -> { try { b.run(); } catch (Exception e) { throw new RuntimeException(e); } }); t.start(); return t; }
    public static void main(String[] args) throws Exception {
        var m = new ConcurrentHashMap<Integer, Integer>(); Object lock = new Object();
        Thread a = go(() -> m.computeIfAbsent(1, k -> { synchronized (lock) { return 1; } }));
        Thread b = go(() -> { synchronized (lock) { m.put(17, 2); } });
        a.join(); b.join();
    }
}
