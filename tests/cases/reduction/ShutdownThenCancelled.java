// expect: assertion
// why: shutdown sets the run state before it cancels periodic tasks
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import static java.util.concurrent.TimeUnit.*;

public class ShutdownThenCancelled {
    interface Body { void run() throws Exception; }
    static Thread go(Body b) { Thread t = new Thread(() -> { try { b.run(); } catch (Exception e) { throw new RuntimeException(e); } }); t.start(); return t; }
    public static void main(String[] args) throws Exception {
        var p = new ScheduledThreadPoolExecutor(1); var f = p.scheduleAtFixedRate(() -> {}, 1, 1, HOURS);
        Thread a = go(() -> p.shutdown()); if (p.isShutdown()) assert f.isCancelled(); a.join();
    }
}
