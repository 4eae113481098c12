// expect: outcomes
// outcome: a
// outcome: b
// why: either setName can come last
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import static java.util.concurrent.TimeUnit.*;

public class WorkerName {
    static Thread w;
    static Thread go(Runnable r) { Thread t = new Thread(r); t.start(); return t; }
    public static void main(String[] args) throws Exception {
        var p = Executors.newFixedThreadPool(2, r -> w = new Thread(r));
        p.submit(() -> {}).get();
        Thread a = go(() -> w.setName("a")), b = go(() -> w.setName("b"));
        a.join(); b.join();
        System.out.print(w.getName());
        p.shutdown();
    }
}
