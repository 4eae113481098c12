// expect: assertion
// why: shutdownNow sets the run state before it drains the queue
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import static java.util.concurrent.TimeUnit.*;

public class ShutdownNowThenQueue {
    interface Body { void run() throws Exception; }
    static Thread go(Body b) { Thread t = new Thread(() -> { try { b.run(); } catch (Exception e) { throw new RuntimeException(e); } }); t.start(); return t; }
    public static void main(String[] args) throws Exception {
        var p = new ThreadPoolExecutor(1, 1, 0, SECONDS, new LinkedBlockingQueue<>()); p.getQueue().add(() -> {});
        Thread a = go(() -> p.shutdownNow()); if (p.isShutdown()) assert p.getQueue().size() == 0; a.join();
    }
}
