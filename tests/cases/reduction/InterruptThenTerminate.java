// expect: exception java.lang.InterruptedException
// why: the interrupt can be seen before the worker leaves
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import static java.util.concurrent.TimeUnit.*;

public class InterruptThenTerminate {
    public static void main(String[] args) throws Exception {
        Thread main = Thread.currentThread(); var p = Executors.newFixedThreadPool(1); var gate = new CountDownLatch(1);
        p.submit(() -> { gate.await(); main.interrupt(); return 1; }); p.shutdown(); gate.countDown();
        p.awaitTermination(1, HOURS);
    }
}
