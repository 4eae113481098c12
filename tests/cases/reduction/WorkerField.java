// expect: outcomes
// outcome: 1
// outcome: 2
// why: either store can come last
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import static java.util.concurrent.TimeUnit.*;

public class WorkerField {
    static class W extends Thread { volatile int tag; W(Runnable r) { super(r); } }
    static W w;
    static Thread go(Runnable r) { Thread t = new Thread(r); t.start(); return t; }
    public static void main(String[] args) throws Exception {
        var p = Executors.newFixedThreadPool(2, r -> w = new W(r));
        p.submit(() -> {}).get();
        Thread a = go(() -> w.tag = 1), b = go(() -> w.tag = 2);
        a.join(); b.join();
        System.out.print(w.tag);
        p.shutdown();
    }
}
