package patch.java.util.concurrent;

import bogorvm.runtime.Helping;
import bogorvm.runtime.Pool;
import bogorvm.runtime.PoolCounts;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;

public final class ForkJoinTask_ {
    public volatile int status;

    private ForkJoinTask_() { }

    /** Runs the task. Later releases dropped the result of the JDK's method for this. */
    public native void execute();

    native int doExec();

    native void doExec$void();

    native void markPoolSubmission();

    /** On Java 21, a thread that joins a task which it submitted to a pool does not run that task itself. */
    native void markSubmitted();

    public void execute$before22() {
        doExec();
    }

    public void execute$since22() {
        doExec$void();
    }

    void markSubmitted$before22() {
        markPoolSubmission();
    }

    void markSubmitted$since22() { }

    private native void awaitPoolInvoke$original(ForkJoinPool pool, long nanos);

    /** Java 17's invokeAll cancels only once the clock is past its deadline, as a JVM's always is after a timeout. */
    void awaitPoolInvoke$model(ForkJoinPool pool, long nanos) {
        awaitPoolInvoke$original(pool, Math.max(nanos, nanos + 1));
    }

    ForkJoinTask<?> fork$model() {
        ForkJoinTask<?> self = (ForkJoinTask<?>) (Object) this;
        Pool pool = Pool.current();
        pool.push(self, pool.isMine(), false);
        return self;
    }

    boolean tryUnfork$model() {
        return Helping.takeBack((ForkJoinTask<?>) (Object) this, false);
    }

    static void helpQuiesce$model() {
        Pool.current().quiescence.await(Long.MAX_VALUE);
    }

    static int getQueuedTaskCount$model() {
        return Helping.queueSize();
    }

    static int getSurplusQueuedTaskCount$model() {
        return PoolCounts.surplus();
    }

    static ForkJoinTask<?> peekNextLocalTask$model() {
        return Helping.peek();
    }

    static ForkJoinTask<?> pollNextLocalTask$model() {
        return Helping.poll(false);
    }

    static ForkJoinTask<?> pollTask$model() {
        return Helping.poll(true);
    }
}
