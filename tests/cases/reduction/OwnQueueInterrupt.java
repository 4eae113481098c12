// expect: outcomes
// outcome:
// outcome: i
// why: shutdown can interrupt the worker just before it calls take
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import static java.util.concurrent.TimeUnit.*;

public class OwnQueueInterrupt {
    @SuppressWarnings("serial") static class Q extends LinkedBlockingQueue<Runnable> {
        @Override public Runnable take() throws InterruptedException { if (Thread.interrupted()) { System.out.print("i"); throw new InterruptedException(); } return super.take(); }
    }
    public static void main(String[] args) throws Exception {
        var p = new ThreadPoolExecutor(1, 1, 0, SECONDS, new Q());
        p.submit(() -> {}).get();
        p.shutdown();
    }
}
