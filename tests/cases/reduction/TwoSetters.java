// expect: assertion
// why: main can set its value between the flag and the other set
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import static java.util.concurrent.TimeUnit.*;

public class TwoSetters {
    static class T extends FutureTask<Integer> { T() { super(() -> 0); } void put(int v) { set(v); } }
    static volatile boolean f;
    interface Body { void run() throws Exception; }
    static Thread go(Body b) { Thread t = new Thread(() -> { try { b.run(); } catch (Exception e) { throw new RuntimeException(e); } }); t.start(); return t; }
    public static void main(String[] args) throws Exception {
        var t = new T(); go(() -> { f = true; t.put(1); });
        if (f) { t.put(2); assert t.get() == 1; }
    }
}
