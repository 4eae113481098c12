package bogorvm.runtime;

import bogorvm.runtime.TaskQueues.Entry;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Whether a fork/join pool has run out of work, and waiting for that.
 *
 * <p>The JDK polls with timed parks. Here a thread waits on a latch for the next change instead, which also parks if the
 * program could tell.
 */
public final class Quiescence {
    private final Pool pool;
    /** The pool's own workers that wait. */
    private int waitingWorkers;
    private CountDownLatch change;

    Quiescence(Pool pool) {
        this.pool = pool;
    }

    /** The workers that the JDK counts as active. */
    int activeWorkers() {
        return pool.running - (VM.release() < 19 ? waitingWorkers : 0);
    }

    /**
     * As a thread outside sees it. Before Java 22, a worker that is blocked and has been replaced counts for nothing, so an
     * orderly shutdown can interrupt it. Java 17 also overlooks the submission queues.
     */
    boolean isReached() {
        if (pool.termination.isStopping()) {
            return true;
        }
        boolean hasNoTasks = VM.release() < 19 ? pool.queues.count(true) == 0 : pool.queues.isEmpty();
        return hasNoTasks && (VM.release() < 22 ? activeWorkers() <= 0 : pool.idle == pool.total);
    }

    /** Lets those who wait look again. */
    void announceChange() {
        if (change != null) {
            change.countDown();
            change = null;
        }
    }

    /** Runs tasks until no other thread has work. The caller's interrupt stays set. */
    public boolean await(long nanos) {
        return help(nanos, false);
    }

    void awaitInterruptibly(long nanos) throws InterruptedException {
        if (help(nanos, true) || !Thread.currentThread().isInterrupted()) {
            return;
        }
        // A short timeout can run out before the caller has looked at its interrupt.
        if (nanos >= VM.patience() || VM.choose(2) == 0) {
            Thread.interrupted();
            throw new InterruptedException();
        }
    }

    private boolean help(long nanos, boolean interruptible) {
        boolean mine = pool.isMine();
        for (Entry last = null; ; ) {
            Entry entry;
            CountDownLatch next = null;
            boolean needsWorker = false;
            synchronized (pool) {
                // A worker that has started on its own tasks finishes them before it looks at anything else.
                entry = last != null && last.isOwn() ? pool.takeOwn() : null;
                if (entry == null) {
                    if (VM.release() >= 19 && pool.termination.isStopping()) {
                        return true;
                    }
                    if (interruptible && VM.release() >= 22 && Thread.currentThread().isInterrupted() && (mine || !isReached())) {
                        return false;
                    }
                    entry = mine ? pool.takeOwn() : null;
                    entry = entry == null ? pool.steal() : entry;
                    needsWorker = entry != null && !mine && Helping.signalsAfterPoll(pool, entry);
                }
                if (entry == null) {
                    if (mine ? pool.total - pool.idle - waitingWorkers == 1 : isReached()) {
                        announceChange();
                        return true;
                    }
                    waitingWorkers += mine ? 1 : 0;
                    next = change = change == null ? new CountDownLatch(1) : change;
                }
            }
            if (needsWorker) {
                pool.startWorker();
            }
            if (entry != null) {
                Helping.run(pool, entry, true);
            } else if (!awaitChange(next, nanos, mine, interruptible)) {
                return false;
            }
            last = entry;
        }
    }

    private boolean awaitChange(CountDownLatch next, long nanos, boolean mine, boolean interruptible) {
        boolean interrupted = !interruptible && Thread.interrupted();
        try {
            return next.await(nanos, TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            interrupted = true;
            return !interruptible;
        } finally {
            if (mine) {
                synchronized (pool) {
                    waitingWorkers--;
                }
            }
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
