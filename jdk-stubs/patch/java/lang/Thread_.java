package patch.java.lang;

import bogorvm.runtime.VM;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import patch.jdk.internal.misc.VM_;
import patch.jdk.internal.vm.StackableScope_;
import patch.sun.nio.ch.Interruptible_;

public final class Thread_ {
    public int threadLocalRandomProbe;
    public long threadLocalRandomSeed;
    private static final long NANOS_IN_MILLI = 1_000_000;

    public ClassLoader contextClassLoader;
    private int priority;
    private volatile Interruptible_ blocker;
    private volatile Interruptible_ nioBlocker;
    private volatile StackableScope_ headStackableScopes;
    public ThreadLocal_.ThreadLocalMap threadLocals;
    public ThreadLocal_.ThreadLocalMap inheritableThreadLocals;
    /** How many arbitrary numbers it has taken from Library.draw. */
    private long $draws;
    /** How far it has come in starting or ending. Only the VM uses this. */
    private int $stage;
    /** Its group of anonymous threads, until it is joined. Only the VM uses this too. */
    private int $alike;
    /** Whether a virtual thread was unparked before it started. This is the VM's as well. */
    private boolean $earlyPermit;
    /** For a virtual thread, what Scheduler.settings gives. */
    long $scheduler;
    /** If not zero, the status that it shows for a moment although it can run. */
    public volatile int $passingStatus;
    /** In a test, shutdownNow has interrupted this worker of a pool. */
    public volatile boolean $isDismissed;

    private Thread_() { }

    native void $init(ThreadGroup_ group, String name);

    public native void run();

    public native void start0();

    public static native Thread[] getThreads();

    public native void dispatchUncaughtException(Throwable exception);

    /** Constructs main, which is its own parent and so must have a priority to inherit. */
    public void attach$before21(ThreadGroup_ group) {
        priority = Thread.NORM_PRIORITY;
        $init(group, "main");
    }

    public void attach$since21(ThreadGroup_ group) {
        $init(group, "main");
    }

    public native void attach(ThreadGroup_ group);

    public void interrupt() {
        if (isInChannel()) {
            throw VM.refuse("interrupting a thread that is using a channel has no model");
        }
        VM.interrupt((Thread) (Object) this);
    }

    native boolean isInChannel();

    boolean isInChannel$before19() {
        return blocker != null;
    }

    boolean isInChannel$since19() {
        return nioBlocker != null;
    }

    /** The JDK joins by waiting on the thread's monitor, which few programs can tell. */
    public void join(long millis) throws InterruptedException {
        Thread self = (Thread) (Object) this;
        if (!VM.joinsByMonitor(self) || millis < 0) {
            VM.join(self, millis);
            return;
        }
        synchronized (this) {
            if (millis != 0 && !VM.wakesJoinersEarly()) {
                // One wait is all that it takes, which keeps the clock out of the state.
                if (self.isAlive()) {
                    wait(millis);
                }
                return;
            }
            long started = millis == 0 ? 0 : System.nanoTime();
            for (long left = millis; self.isAlive(); ) {
                wait(left);
                if (millis != 0 && (left = millis - (System.nanoTime() - started) / NANOS_IN_MILLI) <= 0) {
                    return;
                }
            }
        }
    }

    public void join$before21(long millis, int nanos) throws InterruptedException {
        if (nanos < 0 || nanos >= NANOS_IN_MILLI) {
            throw new IllegalArgumentException("nanosecond timeout value out of range");
        }
        join(nanos > 0 && millis >= 0 && millis < Long.MAX_VALUE ? millis + 1 : millis);
    }

    native boolean isTerminated();

    /** The JDK's version asks for the thread's whole state, which would make every block and wake-up a step. */
    public boolean join$since21(Duration duration) throws InterruptedException {
        Thread self = (Thread) (Object) this;
        if (!self.isAlive() && !isTerminated()) {
            throw new IllegalThreadStateException("Thread not started");
        }
        long nanos = TimeUnit.NANOSECONDS.convert(duration);
        if (nanos > 0) {
            join((nanos - 1) / NANOS_IN_MILLI + 1);
        }
        return isTerminated();
    }

    public Thread.State getState$before21() {
        return shownState();
    }

    Thread.State threadState$since21() {
        return shownState();
    }

    private Thread.State shownState() {
        int passing = $passingStatus;
        return VM_.toThreadState(passing != 0 ? passing : VM.threadStatus((Thread) (Object) this));
    }

    public native void exit();

    /** Whether its end has to tell a structured scope, or close one that it has left open. */
    public native boolean isInScope();

    public boolean isInScope$before21() {
        return false;
    }

    public boolean isInScope$since21() {
        return VM.isInFlock((Thread) (Object) this) || headStackableScopes != null;
    }

    // The VM keeps these two counters, so the initialisers that look for a JVM's must not run.
    static final class ThreadIdentifiers {
        static { }
    }

    static final class ThreadNumbering {
        static { }
    }
}
