// expect: verified
// why: nothing grants a permit, so the park lasts 5 s
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import static java.util.concurrent.TimeUnit.*;

public class GuessedEndless {
    static volatile boolean ready; static volatile long n;
    static Thread go(Runnable r) { Thread t = new Thread(r); t.start(); return t; }
    public static void main(String[] args) throws Exception {
        var q = new ConcurrentLinkedQueue<Integer>();
        go(() -> ready = true);
        q.add(1);
        LockSupport.parkNanos(5_000_000_000L);
        if (!ready) while (true) n++;
    }
}
