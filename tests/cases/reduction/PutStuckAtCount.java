// expect: assertion
// why: both threads can read n before either stores it
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import static java.util.concurrent.TimeUnit.*;

public class PutStuckAtCount {
    static volatile int n;
    static Thread go(Runnable r) { Thread t = new Thread(r); t.start(); return t; }
    public static void main(String[] args) throws Exception {
        var m = new ConcurrentHashMap<Integer, Integer>();
        Thread t = go(() -> { m.put(1, 1); n++; });
        m.put(1, 2);
        m.size();
        n++;
        t.join();
        assert n == 2;
    }
}
