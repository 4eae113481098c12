// expect: assertion
// why: the setter can run before the getter
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import static java.util.concurrent.TimeUnit.*;

public class HandlerSetting {
    interface Body { void run() throws Exception; }
    static Thread go(Body b) { Thread t = new Thread(() -> { try { b.run(); } catch (Exception e) { throw new RuntimeException(e); } }); t.start(); return t; }
    public static void main(String[] args) throws Exception {
        var p = new ThreadPoolExecutor(1, 1, 0, SECONDS, new LinkedBlockingQueue<>()); var h = new ThreadPoolExecutor.DiscardPolicy();
        Thread a = go(() -> p.setRejectedExecutionHandler(h)); boolean set = p.getRejectedExecutionHandler() == h; a.join(); assert !set;
    }
}
