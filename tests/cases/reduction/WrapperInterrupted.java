// expect: assertion
// why: shutdown can interrupt the worker before it looks at the run state, and the flag stays
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import static java.util.concurrent.TimeUnit.*;

public class WrapperInterrupted {
    static void nap(long ms) { try { Thread.sleep(ms); } catch (InterruptedException e) { throw new AssertionError(e); } }
    public static void main(String[] args) throws Exception {
        var p = Executors.newFixedThreadPool(1, r -> new Thread(() -> { r.run(); nap(1); }));
        p.submit(() -> {}).get();
        p.shutdown();
    }
}
