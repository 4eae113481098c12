// expect: assertion
// why: the last join times out after 2 of the 10 seconds, on every run
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import static java.util.concurrent.TimeUnit.*;

public class TimedJoinAfterJoin {
    static volatile boolean done;
    static void nap(long ms) { try { Thread.sleep(ms); } catch (InterruptedException e) { throw new RuntimeException(e); } }
    public static void main(String[] args) throws Exception {
        Thread[] ts = new Thread[3];
        for (int i = 0; i < 3; i++) { int k = i; (ts[i] = new Thread(() -> { if (k == 2) { nap(10_000); done = true; } })).start(); }
        ts[0].join(); ts[1].join(2000); ts[2].join(2000); assert done;
    }
}
