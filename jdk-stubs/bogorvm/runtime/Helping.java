package bogorvm.runtime;

import bogorvm.runtime.TaskQueues.Entry;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountedCompleter;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.function.Predicate;
import patch.java.lang.Thread_;
import patch.java.util.concurrent.CompletableFuture_;
import patch.java.util.concurrent.ForkJoinWorkerThread_;

/**
 * The tasks that a thread takes out of a fork/join pool itself, mostly to run them while it waits for another.
 *
 * <p>Outside the pool, the JDK finds a thread's queue by a hash, its probe. Threads can share a queue, so wherever another
 * has submitted a task, the search tries both that they do and that they do not. A thread without a probe has no queue.
 */
public final class Helping {
    /** How many thefts Java 17 follows back from a queue to the joiner. */
    private static final int JAVA_17_HOPS = 3;

    private Helping() { }

    /**
     * A submission gives the caller a probe. Drawing a real one would make the state depend on the order of submissions,
     * so this marks the thread's random seed, which the JDK does not read until it has set both.
     */
    static void giveProbe() {
        if (!hasProbe()) {
            ((Thread_) (Object) Thread.currentThread()).threadLocalRandomSeed = 1;
        }
    }

    public static boolean hasProbe() {
        Thread_ me = (Thread_) (Object) Thread.currentThread();
        return me.threadLocalRandomProbe != 0 || me.threadLocalRandomSeed != 0;
    }

    private static boolean mayShareQueue(Pool pool) {
        return !pool.isMine() && hasProbe() && pool.queues.find(Entry::isForeignSubmission) != null;
    }

    /** Takes the task out of the caller's queue, if it is the newest there or {@code anywhere} is set. */
    public static boolean takeBack(ForkJoinTask<?> task, boolean anywhere) {
        Pool pool = Pool.current();
        synchronized (pool) {
            Entry entry = pool.queues.own(pool.isMine(), false, anywhere ? task : null);
            if (entry != null && entry.task == task) {
                if (!anywhere && mayShareQueue(pool) && VM.choose(2) == 1) {
                    return false;
                }
            } else {
                entry = mayShareQueue(pool) ? pool.queues.find(it -> it.task == task && it.isForeignSubmission()) : null;
                if (entry == null || !anywhere && !entry.isNewest() || VM.choose(2) == 1) {
                    return false;
                }
            }
            if (VM.release() >= 22) {
                pool.queues.replaceByNewest(entry);
            } else {
                pool.queues.remove(entry);
            }
            return true;
        }
    }

    /** Runs the task if it is in the caller's queue, and gives its status. */
    public static int runIfOwn(ForkJoinTask<?> task) {
        if (takeBack(task, true)) {
            Pool.internals(task).execute();
        }
        return Pool.internals(task).status;
    }

    /** The calling thread's next task, or null. */
    public static ForkJoinTask<?> peek() {
        Pool pool = Pool.current();
        synchronized (pool) {
            if (mayShareQueue(pool) && VM.choose(2) == 1) {
                return pool.queues.any(it -> it.isForeignSubmission() && it.isNewest()).task;
            }
            Entry entry = pool.queues.own(pool.isMine(), pool.owner.getAsyncMode$original(), null);
            return entry == null ? null : entry.task;
        }
    }

    /** How many tasks the calling thread's queue holds. */
    public static int queueSize() {
        Pool pool = Pool.current();
        synchronized (pool) {
            int own = pool.queues.size(Entry.order(Thread.currentThread(), pool.isMine()));
            return own + (mayShareQueue(pool) ? VM.choose(pool.queues.count(false) - own + 1) : 0);
        }
    }

    /** Takes the calling worker's next task, or with {@code steals} anyone's. Null if there is none. */
    public static ForkJoinTask<?> poll(boolean steals) {
        Pool pool = Pool.current();
        if (!pool.isMine()) {
            return null;
        }
        Entry entry;
        boolean needsWorker = false;
        synchronized (pool) {
            entry = pool.takeOwn();
            if (entry == null && steals && (VM.release() < 19 || !pool.termination.isStopping())) {
                entry = pool.steal();
                needsWorker = entry != null && signalsAfterPoll(pool, entry);
            }
        }
        if (needsWorker) {
            pool.startWorker();
        }
        return entry == null ? null : entry.task;
    }

    /** Java 19 to 21 call for a worker if a poll leaves tasks behind. Gives true if the caller has to start it. */
    static boolean signalsAfterPoll(Pool pool, Entry polled) {
        return Pool.isJava19To21() && pool.queues.size(polled.order) > 0 && pool.signal();
    }

    /** A worker runs what those who stole from it have queued. Gives the task's status, or prepares to block. */
    public static int join(Pool pool, ForkJoinTask<?> task, boolean mayHelp) {
        Predicate<Entry> wanted = entry -> mayHelp && entry.internal
                && (VM.release() >= 19 && entry.task == task || hasStolenFromCaller(pool, entry.owner));
        if (help(pool, task, wanted, false)) {
            return Pool.internals(task).status;
        }
        if (!pool.termination.peekStopping()) {
            return pool.block();
        }
        if (VM.release() < 19) {
            Termination.cancel(new Entry(task, Thread.currentThread(), true));
        }
        return Math.min(Pool.internals(task).status, 0);
    }

    private static boolean hasStolenFromCaller(Pool pool, Thread thief) {
        for (int hops = VM.release() < 19 ? JAVA_17_HOPS : pool.workers.length; hops > 0 && thief != null; hops--) {
            if ((thief = Pool.worker(thief).$victim) == Thread.currentThread()) {
                return true;
            }
        }
        return false;
    }

    /** Runs tasks of the same computation, the caller's own first. On Java 17, a worker goes on to {@link #join}. */
    public static int complete(Pool pool, ForkJoinTask<?> task) {
        if (!pool.isMine() && !hasProbe()) {
            return 0;
        }
        if (help(pool, task, entry -> completes(entry.task, task), true)) {
            return Pool.internals(task).status;
        }
        return VM.release() >= 19 && pool.isMine() && !pool.termination.peekStopping() ? pool.block() : 0;
    }

    private static boolean completes(ForkJoinTask<?> part, ForkJoinTask<?> whole) {
        while (part != whole && part instanceof CountedCompleter<?> completer) {
            part = completer.getCompleter();
        }
        return part == whole;
    }

    /** Gives true once the task is done, and false if no wanted task is left. */
    private static boolean help(Pool pool, ForkJoinTask<?> task, Predicate<Entry> wanted, boolean isCompleter) {
        while (Pool.internals(task).status >= 0) {
            Entry entry;
            synchronized (pool) {
                Entry own = isCompleter ? pool.queues.own(pool.isMine(), false, null) : null;
                entry = pool.queues.remove(own != null && wanted.test(own) ? own : pool.queues.anyOldest(wanted));
                if (entry != null && !pool.isMine()) {
                    pool.noteSubmitter();
                }
            }
            if (entry == null) {
                return false;
            }
            run(pool, entry, !isCompleter || Pool.isJava19To21());
        }
        return true;
    }

    /** With {@code leavesTrail}, a worker counts as a thief while it runs another's task, so that one can help it. */
    static void run(Pool pool, Entry entry, boolean leavesTrail) {
        if (!leavesTrail || !pool.isMine() || entry.isOwn()) {
            Pool.internals(entry.task).execute();
            return;
        }
        ForkJoinWorkerThread_ me = Pool.worker(Thread.currentThread());
        Thread outer = me.$victim;
        me.$victim = entry.internal ? entry.owner : null;
        Pool.internals(entry.task).execute();
        me.$victim = outer;
    }

    /** Runs the oldest tasks of the caller's queue for as long as they are stages of a CompletableFuture. */
    public static void runStages(Pool pool, ForkJoinPool.ManagedBlocker blocker) {
        boolean isOtherPoolsWorker = Thread.currentThread() instanceof ForkJoinWorkerThread && !pool.isMine();
        if (VM.release() < 22 && isOtherPoolsWorker || !pool.isMine() && !hasProbe()) {
            return;
        }
        while (true) {
            if (runsOutOfTime(blocker)) {
                return;
            }
            Entry entry;
            synchronized (pool) {
                entry = mayShareQueue(pool) && VM.choose(2) == 1
                        ? pool.queues.anyOldest(Entry::isForeignSubmission)
                        : pool.queues.own(pool.isMine(), true, null);
                if (entry == null || !(entry.task instanceof CompletableFuture.AsynchronousCompletionTask) || blocker.isReleasable()) {
                    return;
                }
                pool.queues.remove(entry);
            }
            Pool.internals(entry.task).execute();
        }
    }

    /** A thread can be so slow that a short timeout runs out before it has looked at the next task. */
    private static boolean runsOutOfTime(ForkJoinPool.ManagedBlocker blocker) {
        long nanos = (Object) blocker instanceof CompletableFuture_.Signaller waiter ? waiter.nanos : 0;
        try {
            // The future does not know of the blocker yet, so only the timeout or an interrupt ends this wait.
            return nanos > 0 && nanos < VM.patience() && VM.choose(2) == 1 && blocker.block();
        } catch (InterruptedException neverThrown) {
            throw new AssertionError(neverThrown);
        }
    }
}
