// expect: assertion
// why: the unpark can come between the push of the waiter and its park, and leaves a permit
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import static java.util.concurrent.TimeUnit.*;

public class PermitAfterStage {
    static volatile boolean flag;
    interface Body { void run() throws Exception; }
    static Thread go(Body b) { Thread t = new Thread(() -> { try { b.run(); } catch (Exception e) { throw new RuntimeException(e); } }); t.start(); return t; }
    public static void main(String[] args) throws Exception {
        Thread main = Thread.currentThread(); var f = new CompletableFuture<Integer>();
        go(() -> { f.complete(1); Thread.sleep(3000); flag = true; LockSupport.unpark(main); });
        f.get(); LockSupport.park(); assert flag;
    }
}
