// expect: assertion
// why: unlock can unpark a waiter that has not parked yet; --real-locks finds it
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import static java.util.concurrent.TimeUnit.*;

public class PermitAfterLock {
    static volatile boolean flag;
    interface Body { void run() throws Exception; }
    static Thread go(Body b) { Thread t = new Thread(() -> { try { b.run(); } catch (Exception e) { throw new RuntimeException(e); } }); t.start(); return t; }
    public static void main(String[] args) throws Exception {
        Thread main = Thread.currentThread(); var l = new ReentrantLock();
        go(() -> { l.lock(); l.unlock(); Thread.sleep(3000); flag = true; LockSupport.unpark(main); });
        l.lock(); l.unlock(); LockSupport.park(); assert flag;
    }
}
