package patch.java.util.concurrent;

import bogorvm.runtime.Pool;
import bogorvm.runtime.VM;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.TimeUnit;

/** Sends the pool's scheduling to {@link Pool}. The overloads are what different releases have. */
public final class ForkJoinPool_ {
    public Pool $model;
    private volatile int mode;
    private volatile int runState;

    private ForkJoinPool_() { }

    ForkJoinTask<?> externalSubmit$model$before21(ForkJoinTask<?> task) {
        boolean mine = $model.isMine();
        $model.push(task, mine, !mine);
        return task;
    }

    ForkJoinTask<?> externalSubmit$model$since21(ForkJoinTask<?> task) {
        ((ForkJoinTask_) (Object) task).markSubmitted();
        $model.push(task, false, true);
        return task;
    }

    ForkJoinTask<?> poolSubmit$model(boolean signal, ForkJoinTask<?> task) {
        if (!$model.isMine()) {
            return externalSubmit(task);
        }
        $model.push(task, true, false);
        return task;
    }

    native ForkJoinTask<?> externalSubmit(ForkJoinTask<?> task);

    void executeEnabledScheduledTask$model(DelayScheduler_.ScheduledForkJoinTask task) {
        if (!$model.isCommon()) {
            throw VM.refuse("delayed tasks in a fork/join pool other than the common one have no model");
        }
        $model.push((ForkJoinTask<?>) (Object) task, false, false);
    }

    void registerWorker$model(WorkQueue queue) { }

    void runWorker$model(WorkQueue queue) {
        $model.work();
    }

    void deregisterWorker$model(ForkJoinWorkerThread worker, Throwable failure) throws Throwable {
        $model.leave(worker);
        if (failure != null) {
            $model.replace();
            throw failure;
        }
    }

    WorkQueue externalQueue$model() {
        return VM.singleton(WorkQueue.class);
    }

    static WorkQueue externalQueue$model(ForkJoinPool pool) {
        return VM.singleton(WorkQueue.class);
    }

    int helpJoin$model$before21(ForkJoinTask<?> task, WorkQueue queue, boolean mayHelp) {
        return $model.helpJoin(task, mayHelp);
    }

    int helpJoin$model$since21(ForkJoinTask<?> task, WorkQueue queue, boolean timedOrInternal) {
        return helpJoinSince21(task, timedOrInternal);
    }

    native int helpJoinSince21(ForkJoinTask<?> task, boolean timedOrInternal);

    int helpJoinSince21$before22(ForkJoinTask<?> task, boolean timed) {
        return $model.helpJoin(task, !timed);
    }

    int helpJoinSince21$since22(ForkJoinTask<?> task, boolean internal) {
        int status = WorkQueue.runIfOwn(task);
        return status < 0 ? status : internal ? $model.helpJoin(task, true) : 0;
    }

    int helpComplete$model(ForkJoinTask<?> task, WorkQueue queue, boolean internal) {
        return $model.helpComplete(task, true);
    }

    int helpComplete$model(ForkJoinTask<?> task, WorkQueue queue, boolean internal, boolean timed) {
        return $model.helpComplete(task, !timed);
    }

    static void helpAsyncBlocker$model(Executor executor, ForkJoinPool.ManagedBlocker blocker) {
        if (executor instanceof ForkJoinPool) {
            Pool.of(executor).helpStages(blocker);
        }
    }

    void compensatedBlock$model(ForkJoinPool.ManagedBlocker blocker) throws InterruptedException {
        if (blocker.isReleasable()) {
            return;
        }
        $model.block();
        try {
            while (!blocker.block() && !blocker.isReleasable()) {
                continue;
            }
        } finally {
            $model.unblock();
        }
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
        return pool != null && Pool.of(pool).isStopping();
    }

    void shutdown$model() {
        $model.shutdown(false);
    }

    List<Runnable> shutdownNow$model() {
        $model.shutdown(true);
        return new ArrayList<>();
    }

    void close$model() {
        boolean interrupted = false;
        $model.shutdown(false);
        while (!$model.isCommon() && !$model.isTerminated()) {
            try {
                $model.awaitTermination(Long.MAX_VALUE, TimeUnit.NANOSECONDS);
            } catch (InterruptedException e) {
                interrupted = true;
                $model.shutdown(true);
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    boolean isShutdown$model() {
        return $model.isShutdown();
    }

    boolean isTerminated$model() {
        return $model.isTerminated();
    }

    boolean isTerminating$model() {
        return $model.isStopping() && !$model.isTerminated();
    }

    boolean awaitTermination$model(long timeout, TimeUnit unit) throws InterruptedException {
        return $model.awaitTermination(timeout, unit);
    }

    boolean awaitQuiescence$model(long timeout, TimeUnit unit) {
        return $model.awaitQuiescence(unit.toNanos(timeout), false);
    }

    boolean isQuiescent$model() {
        return $model.busyWorkers(true) == 0;
    }

    int getPoolSize$model() {
        return $model.size();
    }

    int getActiveThreadCount$model() {
        return $model.busyWorkers(true);
    }

    int getRunningThreadCount$model() {
        return $model.busyWorkers(false);
    }

    long getQueuedTaskCount$model() {
        return $model.queued(true);
    }

    int getQueuedSubmissionCount$model() {
        return $model.queued(false);
    }

    boolean hasQueuedSubmissions$model() {
        return $model.queued(false) > 0;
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
        static int runIfOwn(ForkJoinTask<?> task) {
            ForkJoinTask_ internals = (ForkJoinTask_) (Object) task;
            if (Pool.current().takeBack(task, true)) {
                internals.execute();
            }
            return internals.status;
        }

        boolean externalTryUnpush$model(ForkJoinTask<?> task) {
            return false;
        }

        boolean tryRemove$model(ForkJoinTask<?> task, boolean internal) {
            return Pool.current().takeBack(task, true);
        }

        int tryRemoveAndExec$model(ForkJoinTask<?> task, boolean internal) {
            return runIfOwn(task);
        }
    }
}
