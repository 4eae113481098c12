// expect: assertion
// why: cancel can come between the claim of runner and the second look at the state
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import static java.util.concurrent.TimeUnit.*;

public class CancelBeforeTask {
    static volatile boolean ran;
    interface Body { void run() throws Exception; }
    static Thread go(Body b) { Thread t = new Thread(() -> { try { b.run(); } catch (Exception e) { throw new RuntimeException(e); } }); t.start(); return t; }
    public static void main(String[] args) throws Exception {
        var f = new FutureTask<>(() -> ran = true);
        Thread a = go(() -> { f.run(); assert ran || !Thread.interrupted(); }); f.cancel(true); a.join();
    }
}
