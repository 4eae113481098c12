package bogorvm.runtime;

import bogorvm.runtime.TaskQueues.Entry;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/**
 * How a fork/join pool ends: it is shut down, then stops, and has terminated once its last worker has left.
 *
 * <p>Whoever stops the pool or leaves it sweeps it, which cancels the queued tasks and interrupts the workers. A sweep
 * takes one task at a time, so workers can still get at the others.
 */
public final class Termination {
    /** What a thread that has looked at the pool has to do once it has released the pool's monitor. */
    record Duties(boolean sweeps, boolean terminates) { }

    private final Pool pool;
    private final CountDownLatch terminated = new CountDownLatch(1);
    private volatile boolean shutdown;
    private volatile boolean stopping;
    /** Whether shutdownNow has stopped it. */
    private boolean isAbrupt;
    /** Since Java 22, sweeps end for good once one has found the queues empty. */
    private boolean isClean;
    /** The JDK's shutdown would wait for these, or cancel them. */
    private ForkJoinTask<?>[] delayed = {};

    Termination(Pool pool) {
        this.pool = pool;
    }

    public boolean isShutdown() {
        return shutdown;
    }

    /** For a caller that holds the pool's monitor. */
    boolean isStopping() {
        return stopping;
    }

    /** For any other. This read can race, and so ends steps, which one at the same site under the monitor would do too. */
    public boolean peekStopping() {
        return stopping;
    }

    public boolean isTerminated() {
        return terminated.getCount() == 0;
    }

    /**
     * Whether a shutdown that has overtaken a submission refuses it. On Java 17 none does, and on 21 only an orderly one
     * takes care of it. On 25, shutdownNow does not wait for a submitter that is adding a queue. The task may then be
     * cancelled, or stay queued for ever.
     */
    boolean refusesSubmissionInProgress(boolean mayAddQueue) {
        if (VM.release() < 19 || !shutdown) {
            return false;
        }
        return !isAbrupt || VM.release() >= 22 && (!mayAddQueue || VM.choose(2) == 0);
    }

    /** A timeout is cancelled when its task ends, so a shutdown need not know of it. */
    public void admitDelayed(ForkJoinTask<?> task, boolean isTimeout) {
        synchronized (pool) {
            if (shutdown) {
                throw new RejectedExecutionException();
            }
            if (!isTimeout) {
                delayed = Arrays.copyOf(delayed, delayed.length + 1);
                delayed[delayed.length - 1] = task;
            }
        }
    }

    public void shutdown(boolean now) {
        if (pool.isCommon) {
            return;
        }
        if (!now || VM.release() < 19) {
            synchronized (pool) {
                shutdown = true;
            }
        }
        Thread[] interrupted = {};
        Duties duties;
        synchronized (pool) {
            for (ForkJoinTask<?> task : delayed) {
                if (!task.isDone()) {
                    throw VM.refuse("shutting down a fork/join pool that has delayed tasks has no model; try --real-pools");
                }
            }
            if (now && !stopping) {
                isAbrupt = true;
                shutdown = true;
                stop();
                interrupted = VM.release() >= 22 ? interruptible() : interrupted;
            }
            if (!stopping && pool.mayLookIdle() && VM.choose(2) == 1) {
                stop();
            }
            stopIfDone();
            duties = duties();
        }
        for (Thread worker : interrupted) {
            interrupt(worker);
        }
        carryOut(duties);
    }

    void stopIfDone() {
        if (shutdown && !stopping && pool.quiescence.isReached()) {
            stop();
        }
    }

    private void stop() {
        stopping = true;
        pool.owner.markStopped();
        pool.quiescence.announceChange();
        pool.notifyAll();
    }

    /** Null unless the pool is stopping. */
    Duties duties() {
        if (!stopping) {
            return null;
        }
        boolean sweeps;
        if (VM.release() >= 22) {
            isClean |= pool.queues.isEmpty();
            sweeps = !isClean;
        } else {
            // Java 19 to 21 leave the sweep to an idle worker if there is one, and make none without workers.
            boolean isExcused = VM.release() >= 19 && (pool.idle > 0 || pool.total == 0);
            sweeps = !isExcused && (!pool.queues.isEmpty() || interruptible().length > 0);
        }
        return new Duties(sweeps, pool.total == 0);
    }

    void carryOut(Duties duties) {
        if (duties != null && duties.sweeps) {
            sweep();
        }
        if (duties != null && duties.terminates && !hasGainedWorker()) {
            terminated.countDown();
        }
    }

    /** On Java 17 a submission that the shutdown has overtaken can still add one, which ends the pool when it leaves. */
    private boolean hasGainedWorker() {
        if (VM.release() >= 19) {
            return false;
        }
        synchronized (pool) {
            return pool.total > 0;
        }
    }

    private void sweep() {
        if (VM.release() >= 22) {
            cancelAll(any -> true);
        } else if (VM.release() >= 19) {
            // It goes through the queues by index, so a submission queue can come before or after a worker.
            boolean submissionsFirst = VM.choose(2) == 0;
            cancelAll(entry -> entry.internal ? !entry.isOwn() : submissionsFirst);
            interruptAll();
            cancelAll(entry -> !entry.internal && !submissionsFirst);
        } else {
            // A worker that clears its interrupt soon enough gets another.
            while (cancelAll(any -> true) | interruptAll()) {
                continue;
            }
        }
    }

    /** Gives whether there were any. */
    private boolean cancelAll(Predicate<Entry> wanted) {
        for (boolean found = false; ; found = true) {
            Entry entry;
            synchronized (pool) {
                entry = pool.queues.remove(pool.queues.anyOldest(wanted));
                isClean |= entry == null && VM.release() >= 22;
            }
            if (entry == null) {
                return found;
            }
            cancel(entry);
        }
    }

    static void cancel(Entry entry) {
        try {
            entry.task.cancel(VM.release() < 22);
        } catch (Throwable ignoredByTheJdk) {
            // A task's own cancel method has failed, and the others are cancelled all the same.
        }
    }

    /** Gives whether any worker was without an interrupt. */
    private boolean interruptAll() {
        Thread[] workers;
        synchronized (pool) {
            workers = interruptible();
        }
        boolean found = false;
        for (Thread worker : workers) {
            if (!worker.isInterrupted()) {
                found = true;
                interrupt(worker);
            }
        }
        return found;
    }

    private static void interrupt(Thread worker) {
        try {
            worker.interrupt();
        } catch (RuntimeException ignoredByTheJdk) {
            // The worker's own interrupt method has failed.
        }
    }

    /** The workers that could notice an interrupt. An idle one runs nothing more but its onTermination. */
    private Thread[] interruptible() {
        Thread[] found = new Thread[pool.workers.length];
        int count = 0;
        for (Thread worker : pool.workers) {
            boolean isSpared = worker == null || worker == Thread.currentThread() && VM.release() >= 19;
            if (!isSpared && (!Pool.worker(worker).$isIdle || Pool.isCustom(worker))) {
                found[count++] = worker;
            }
        }
        return Arrays.copyOf(found, count);
    }

    /** Java 19 to 21 sweep again when a thread starts to wait for the pool. */
    private void sweepBeforeWaiting() {
        if (Pool.isJava19To21() && stopping) {
            Duties duties;
            synchronized (pool) {
                duties = duties();
            }
            carryOut(duties);
        }
    }

    public boolean await(long nanos) throws InterruptedException {
        if (pool.isCommon) {
            pool.quiescence.awaitInterruptibly(nanos);
            return false;
        }
        // A pool that has ended does not look at the caller's interrupt, nor before Java 22 does one that need not wait.
        if (isTerminated()) {
            return true;
        }
        sweepBeforeWaiting();
        if (VM.release() < 22 && (nanos <= 0 || Thread.currentThread().isInterrupted() && isTerminated())) {
            return isTerminated();
        }
        return terminated.await(nanos, TimeUnit.NANOSECONDS);
    }

    public void close() {
        if (pool.isCommon) {
            return;
        }
        if (VM.release() < 22 && stopping) {
            // Before Java 22 this does not wait for a pool that is stopping already.
            sweepBeforeWaiting();
            return;
        }
        // Before Java 22 it calls methods that a subclass may override.
        ForkJoinPool overridable = VM.release() < 22 ? (ForkJoinPool) (Object) pool.owner : null;
        if (overridable != null) {
            overridable.shutdown();
        } else {
            shutdown(false);
        }
        boolean interrupted = false;
        for (boolean hasEnded = false; !hasEnded; ) {
            try {
                hasEnded = overridable != null ? overridable.awaitTermination(Long.MAX_VALUE, TimeUnit.NANOSECONDS) : await(Long.MAX_VALUE);
            } catch (InterruptedException e) {
                if (overridable == null) {
                    shutdown(true);
                } else if (!interrupted) {
                    overridable.shutdownNow();
                }
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
