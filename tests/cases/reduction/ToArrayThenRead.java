// expect: assertion
// why: toArray can store into the shared array before main reads it
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import static java.util.concurrent.TimeUnit.*;

public class ToArrayThenRead {
    interface Body { void run() throws Exception; }
    static Thread go(Body b) { Thread t = new Thread(() -> { try { b.run(); } catch (Exception e) { throw new RuntimeException(e); } }); t.start(); return t; }
    public static void main(String[] args) throws Exception {
        var l = new CopyOnWriteArrayList<>(List.of("a")); String[] out = new String[1];
        Thread a = go(() -> l.toArray(out)); String x = out[0]; a.join(); assert x == null;
    }
}
