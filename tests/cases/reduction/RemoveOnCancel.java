// expect: assertion
// why: cancel sets the state before it removes the task
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import static java.util.concurrent.TimeUnit.*;

public class RemoveOnCancel {
    static Thread go(Runnable r) { Thread t = new Thread(r); t.start(); return t; }
    public static void main(String[] args) throws Exception {
        var p = new ScheduledThreadPoolExecutor(1);
        p.setRemoveOnCancelPolicy(true);
        var f = p.schedule(() -> {}, 1, HOURS);
        Thread t = go(() -> f.cancel(false));
        try { assert !f.isCancelled() || p.shutdownNow().isEmpty(); } finally { t.join(); p.shutdownNow(); }
    }
}
