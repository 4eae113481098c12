// expect: assertion
// why: the first await times out if the sleeper stalls for 500 ms
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import static java.util.concurrent.TimeUnit.*;

public class LatchBetweenJoinsDeep {
    static volatile int v;
    static void nap(long ms) { try { Thread.sleep(ms); } catch (InterruptedException e) { throw new RuntimeException(e); } }
    public static void main(String[] args) throws Exception {
        var done = new CountDownLatch(3); Thread[] ts = new Thread[3]; boolean all = true;
        for (int i = 0; i < 3; i++) { int k = i; (ts[i] = new Thread(() -> { if (k == 2) nap(1500); done.countDown(); })).start(); }
        for (Thread t : ts) { t.join(); all &= done.await(2, SECONDS); } assert all;
    }
}
