// expect: assertion
// why: each thread can start one worker
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import static java.util.concurrent.TimeUnit.*;

public class PrestartDefault {
    static Thread go(Runnable r) { Thread t = new Thread(r); t.start(); return t; }
    public static void main(String[] args) throws Exception {
        var p = new ThreadPoolExecutor(2, 2, 0, SECONDS, new LinkedBlockingQueue<>());
        Thread a = go(p::prestartAllCoreThreads);
        int n = p.prestartAllCoreThreads();
        a.join(); p.shutdown();
        assert n != 1;
    }
}
