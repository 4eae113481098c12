package patch.java.util.concurrent;

import bogorvm.runtime.Pool;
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

    ForkJoinTask<?> fork$model() {
        ForkJoinTask<?> self = (ForkJoinTask<?>) (Object) this;
        Pool pool = Pool.current();
        pool.push(self, pool.isMine(), false);
        return self;
    }

    boolean tryUnfork$model() {
        return Pool.current().takeBack((ForkJoinTask<?>) (Object) this, false);
    }

    static void helpQuiesce$model() {
        Pool.current().awaitQuiescence(Long.MAX_VALUE, false);
    }

    static int getQueuedTaskCount$model() {
        return Pool.current().ownQueued();
    }

    static int getSurplusQueuedTaskCount$model() {
        return Pool.current().isMine() ? Pool.current().ownQueued() : 0;
    }

    static ForkJoinTask<?> peekNextLocalTask$model() {
        return Pool.current().ownTask(false);
    }

    static ForkJoinTask<?> pollNextLocalTask$model() {
        return Pool.current().isMine() ? Pool.current().ownTask(true) : null;
    }

    static ForkJoinTask<?> pollTask$model() {
        return Pool.current().isMine() ? Pool.current().anyTask() : null;
    }
}
