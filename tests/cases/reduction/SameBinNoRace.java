// expect: verified
// flags: --races error
// why: both functions run under the lock of one bin
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import static java.util.concurrent.TimeUnit.*;

public class SameBinNoRace {
    static int x;
    interface Body { void run() throws Exception; }
    static Thread go(Body b) { Thread t = new Thread(() -> { try { b.run(); } catch (Exception e) { throw new RuntimeException(e); } }); t.start(); return t; }
    public static void main(String[] args) throws Exception {
        var m = new ConcurrentHashMap<Integer, Integer>();
        Thread a = go(() -> m.computeIfAbsent(1, k -> x++));
        Thread b = go(() -> m.computeIfAbsent(17, k -> x++));
        a.join(); b.join(); System.out.println(x);
    }
}
