package patch.java.util.concurrent;

import bogorvm.runtime.Pool;
import bogorvm.runtime.PoolCounts;
import java.util.concurrent.ForkJoinPool;
import patch.java.lang.ThreadLocal_;

public final class ForkJoinWorkerThread_ {
    /** The worker from which it stole the task that it is running. */
    public volatile Thread $victim;
    /** The queue from which it last stole, or 0 if it has been idle since. */
    public long $source;
    /** Whether its pool started it. */
    public boolean $isCounted;
    public boolean $hasWorked;
    /** Whether it waits for a signal, or will run no more tasks. */
    public boolean $isIdle;
    public ForkJoinPool pool;
    private ForkJoinPool_.WorkQueue workQueue;

    // These are inherited from Thread.
    private ThreadLocal_.ThreadLocalMap threadLocals;
    private ThreadLocal_.ThreadLocalMap inheritableThreadLocals;

    private ForkJoinWorkerThread_() { }

    int getPoolIndex$model() {
        return PoolCounts.indexOf(Pool.of(pool), (Thread) (Object) this);
    }

    int getQueuedTaskCount$model() {
        return PoolCounts.queuedBy(Pool.of(pool), (Thread) (Object) this);
    }

    /** Whether it was made to drop its thread-local values, as the common pool's workers are. */
    public native boolean clearsLocals();

    public boolean clearsLocals$before22() {
        return (workQueue.config & 1 << 18) != 0;
    }

    public boolean clearsLocals$since22() {
        return (workQueue.config & 1 << 1) != 0;
    }

    public boolean hasLocals() {
        return threadLocals != null || inheritableThreadLocals != null || hasOwnLoader();
    }

    private native boolean hasOwnLoader();

    private boolean hasOwnLoader$before25() {
        return false;
    }

    /** Java 25 also resets the context class loader. */
    private boolean hasOwnLoader$since25() {
        return ((Thread) (Object) this).getContextClassLoader() != ClassLoader.getSystemClassLoader();
    }

    public native void clearLocals();

    private native void resetThreadLocals();

    public void clearLocals$before25() {
        threadLocals = null;
        inheritableThreadLocals = null;
    }

    public void clearLocals$since25() {
        resetThreadLocals();
    }
}
