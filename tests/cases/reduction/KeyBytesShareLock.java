// expect: assertion
// why: the keys have equal bytes but lie in different bins, so the increments race
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import static java.util.concurrent.TimeUnit.*;

public class KeyBytesShareLock {
    static int x;
    interface Body { void run() throws Exception; }
    static Thread go(Body b) { Thread t = new Thread(() -> { try { b.run(); } catch (Exception e) { throw new RuntimeException(e); } }); t.start(); return t; }
    public static void main(String[] args) throws Exception {
        var m = new ConcurrentHashMap<Object, Integer>();
        Thread a = go(() -> m.computeIfAbsent("ac", k -> x++));
        Thread b = go(() -> m.computeIfAbsent("\u6361", k -> x++));
        a.join(); b.join(); assert x == 2;
    }
}
