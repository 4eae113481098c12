// expect: assertion
// why: the completer can take a dependent between its push and its tryFire
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import static java.util.concurrent.TimeUnit.*;

public class StageOrder {
    interface Body { void run() throws Exception; }
    static Thread go(Body b) { Thread t = new Thread(() -> { try { b.run(); } catch (Exception e) { throw new RuntimeException(e); } }); t.start(); return t; }
    public static void main(String[] args) throws Exception {
        var f = new CompletableFuture<Integer>(); var log = new StringBuffer();
        f.thenRun(() -> log.append("a"));
        Thread a = go(() -> f.complete(1)); f.thenRun(() -> log.append(Thread.currentThread().getName().equals("main") ? "m" : "t")); a.join(); assert !log.toString().equals("at");
    }
}
