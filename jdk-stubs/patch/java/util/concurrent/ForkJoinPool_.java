package patch.java.util.concurrent;

import bogorvm.runtime.Helping;
import bogorvm.runtime.Pool;
import bogorvm.runtime.PoolCounts;
import bogorvm.runtime.VM;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.TimeUnit;

/** Sends the pool's scheduling to {@link Pool}. The overloads are what different releases have. */
public final class ForkJoinPool_ {
    public Pool $model;
    public long keepAlive;
    private ForkJoinPool.ForkJoinWorkerThreadFactory factory;
    private volatile long ctl;
    private volatile int mode;
    private volatile int runState;

    private ForkJoinPool_() { }

    public static native int getAndAddPoolIds(int count);

    // The scheduler reads the settings as the JDK's does, and not through methods that a subclass can override.

    public native boolean getAsyncMode$original();

    private native int getParallelism$original();

    private static native int getCommonPoolParallelism$original();

    private native int getParallelismOpaque();

    /** How many workers should run. Unlike getParallelism, this can be 0. */
    public native int targetSize();

    public int targetSize$before19() {
        return mode & 0xFFFF;
    }

    public int targetSize$since19() {
        return getParallelismOpaque();
    }

    /** The size up to which the pool grows readily. Only Java 17 heeds corePoolSize, whose negation it starts to count from. */
    public native int coreSize();

    public int coreSize$before19() {
        return -(short) (ctl >>> Integer.SIZE);
    }

    public int coreSize$since19() {
        return targetSize();
    }

    public Thread newWorker() {
        return factory.newThread((ForkJoinPool) (Object) this);
    }

    int getParallelism$model() {
        $model.revealParallelism();
        return getParallelism$original();
    }

    static int getCommonPoolParallelism$model() {
        Pool.of(ForkJoinPool.commonPool()).revealParallelism();
        return getCommonPoolParallelism$original();
    }

    ForkJoinTask<?> externalSubmit$model$before19(ForkJoinTask<?> task) {
        return enqueue(task);
    }

    ForkJoinTask<?> externalSubmit$model$since19(ForkJoinTask<?> task) {
        ((ForkJoinTask_) (Object) task).markSubmitted();
        $model.submitExternally(task);
        return task;
    }

    ForkJoinTask<?> poolSubmit$model(boolean signal, ForkJoinTask<?> task) {
        if (!$model.isMine()) {
            ((ForkJoinTask_) (Object) task).markSubmitted();
        }
        return enqueue(task);
    }

    private ForkJoinTask<?> enqueue(ForkJoinTask<?> task) {
        if ($model.isMine()) {
            $model.push(task, true, false);
        } else {
            $model.submit(task);
        }
        return task;
    }

    private native DelayScheduler_.ScheduledForkJoinTask scheduleDelayedTask$original(DelayScheduler_.ScheduledForkJoinTask task);

    DelayScheduler_.ScheduledForkJoinTask scheduleDelayedTask$model(DelayScheduler_.ScheduledForkJoinTask task) {
        if (!$model.isCommon) {
            $model.termination.admitDelayed((ForkJoinTask<?>) (Object) task, task.isImmediate);
        }
        return scheduleDelayedTask$original(task);
    }

    void executeEnabledScheduledTask$model(DelayScheduler_.ScheduledForkJoinTask task) {
        if (!$model.isCommon) {
            throw VM.refuse("delayed tasks in a fork/join pool other than the common one have no model");
        }
        $model.push((ForkJoinTask<?>) (Object) task, false, false);
    }

    void registerWorker$model(WorkQueue queue) {
        $model.register();
    }

    void runWorker$model(WorkQueue queue) {
        $model.work();
    }

    void deregisterWorker$model(ForkJoinWorkerThread worker, Throwable failure) throws Throwable {
        $model.leave(worker, failure != null);
        if (failure != null) {
            throw failure;
        }
    }

    WorkQueue externalQueue$model() {
        return Helping.hasProbe() ? VM.singleton(WorkQueue.class) : null;
    }

    static WorkQueue externalQueue$model(ForkJoinPool pool) {
        return Helping.hasProbe() ? VM.singleton(WorkQueue.class) : null;
    }

    int helpJoin$model$before19(ForkJoinTask<?> task, WorkQueue queue, boolean mayHelp) {
        return Helping.join($model, task, mayHelp);
    }

    int helpJoin$model$since19(ForkJoinTask<?> task, WorkQueue queue, boolean timedOrInternal) {
        return helpJoinSince19(task, queue, timedOrInternal);
    }

    native int helpJoinSince19(ForkJoinTask<?> task, WorkQueue queue, boolean timedOrInternal);

    int helpJoinSince19$before22(ForkJoinTask<?> task, WorkQueue queue, boolean timed) {
        return Helping.join($model, task, true);
    }

    int helpJoinSince19$since22(ForkJoinTask<?> task, WorkQueue queue, boolean internal) {
        int status = queue == null ? 0 : Helping.runIfOwn(task);
        return status < 0 ? status : internal ? Helping.join($model, task, true) : 0;
    }

    int helpComplete$model(ForkJoinTask<?> task, WorkQueue queue, boolean internal) {
        return Helping.complete($model, task);
    }

    int helpComplete$model(ForkJoinTask<?> task, WorkQueue queue, boolean internal, boolean timed) {
        return Helping.complete($model, task);
    }

    static void helpAsyncBlocker$model(Executor executor, ForkJoinPool.ManagedBlocker blocker) {
        if (executor instanceof ForkJoinPool) {
            Helping.runStages(Pool.of(executor), blocker);
        }
    }

    void compensatedBlock$model(ForkJoinPool.ManagedBlocker blocker) throws InterruptedException {
        $model.managedBlock(blocker);
    }

    void uncompensate$model() {
        $model.unblock();
    }

    /** A task that is being joined looks at this bit to cancel itself. Since Java 22 it calls poolIsStopping. */
    public native void markStopped();

    native void markStoppedSince19();

    public void markStopped$before19() {
        mode |= Integer.MIN_VALUE;
    }

    public void markStopped$since19() {
        markStoppedSince19();
    }

    void markStoppedSince19$before22() {
        runState |= Integer.MIN_VALUE;
    }

    void markStoppedSince19$since22() { }

    static boolean poolIsStopping$model(ForkJoinPool pool) {
        return pool != null && Pool.of(pool).termination.peekStopping();
    }

    void shutdown$model() {
        $model.termination.shutdown(false);
    }

    List<Runnable> shutdownNow$model() {
        $model.termination.shutdown(true);
        return Collections.emptyList();
    }

    void close$model() {
        $model.termination.close();
    }

    boolean isShutdown$model() {
        return $model.termination.isShutdown();
    }

    boolean isTerminated$model() {
        return $model.termination.isTerminated();
    }

    boolean isTerminating$model() {
        return $model.termination.peekStopping() && !$model.termination.isTerminated();
    }

    boolean awaitTermination$model(long timeout, TimeUnit unit) throws InterruptedException {
        return $model.termination.await(unit.toNanos(timeout));
    }

    boolean awaitQuiescence$model(long timeout, TimeUnit unit) {
        return $model.quiescence.await(unit.toNanos(timeout));
    }

    boolean isQuiescent$model() {
        return PoolCounts.isQuiescent($model);
    }

    int getPoolSize$model() {
        return PoolCounts.size($model);
    }

    int getActiveThreadCount$model() {
        return PoolCounts.active($model);
    }

    int getRunningThreadCount$model() {
        return PoolCounts.running($model);
    }

    long getQueuedTaskCount$model() {
        return PoolCounts.queued($model, true);
    }

    int getQueuedSubmissionCount$model() {
        return PoolCounts.queued($model, false);
    }

    boolean hasQueuedSubmissions$model() {
        return PoolCounts.hasSubmissions($model);
    }

    String toString$model() {
        return super.toString().concat(PoolCounts.describe($model));
    }

    long getStealCount$model() {
        throw VM.refuse("the steal count of a fork/join pool has no model");
    }

    ForkJoinTask<?> lazySubmit$model(ForkJoinTask<?> task) {
        throw VM.refuse("lazySubmit, whose task may never run, has no model; try --real-pools");
    }

    ForkJoinTask<?> pollSubmission$model() {
        throw VM.refuse("taking submissions out of a fork/join pool has no model");
    }

    int drainTasksTo$model(Collection<?> into) {
        throw VM.refuse("draining a fork/join pool has no model");
    }

    /** Only a token here: the calling thread says whose tasks are meant. */
    static final class WorkQueue {
        int config;

        boolean externalTryUnpush$model(ForkJoinTask<?> task) {
            return false;
        }

        boolean tryRemove$model(ForkJoinTask<?> task, boolean internal) {
            return Helping.takeBack(task, true);
        }

        int tryRemoveAndExec$model(ForkJoinTask<?> task, boolean internal) {
            return Helping.runIfOwn(task);
        }
    }
}
