// expect: assertion
// flags: --search dfs
// why: both threads can read count before either stores it
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import static java.util.concurrent.TimeUnit.*;

public class WorkerCounter {
    static class W extends Thread { volatile int count; W(Runnable r) { super(r); } }
    static W w;
    static Thread go(Runnable r) { Thread t = new Thread(r); t.start(); return t; }
    public static void main(String[] args) throws Exception {
        var p = Executors.newFixedThreadPool(2, r -> w = new W(r));
        p.submit(() -> {}).get();
        Thread a = go(() -> w.count++), b = go(() -> w.count++);
        a.join(); b.join();
        p.shutdown();
        assert w.count == 2;
    }
}
