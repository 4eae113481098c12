// expect: verified
// why: every thread runs its task
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import static java.util.concurrent.TimeUnit.*;

public class SubclassCallsSuperRun {
    static AtomicInteger started = new AtomicInteger(), ran = new AtomicInteger();
    static class Counted extends Thread { Counted(Runnable r) { super(r); } public void run() { started.incrementAndGet(); super.run(); } }
    public static void main(String[] args) throws Exception {
        Thread[] ts = new Thread[3];
        for (int i = 0; i < 3; i++) (ts[i] = new Counted(() -> ran.incrementAndGet())).start();
        for (Thread t : ts) t.join();
        assert ran.get() == 3;
    }
}
