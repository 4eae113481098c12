// expect: assertion
// why: shutdownNow can interrupt the sleep of the second task
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import static java.util.concurrent.TimeUnit.*;

public class ShutdownNowSleepingTask {
    static void nap(long ms) { try { Thread.sleep(ms); } catch (InterruptedException e) { throw new AssertionError(e); } }
    public static void main(String[] args) throws Exception {
        var p = Executors.newFixedThreadPool(1);
        p.submit(() -> {}).get();
        p.execute(() -> nap(100));
        p.shutdownNow();
    }
}
