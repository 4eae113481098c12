package bogorvm.runtime;

import bogorvm.runtime.TaskQueues.Entry;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CountedCompleter;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import patch.java.lang.Thread_;
import patch.java.util.concurrent.ForkJoinPool_;
import patch.java.util.concurrent.ForkJoinTask_;
import patch.java.util.concurrent.ForkJoinWorkerThread_;

/**
 * The scheduler of a ForkJoinPool, with each decision made under one monitor. Tasks and workers are the JDK's own.
 *
 * <p>The JDK's scheduler scans at random and stamps each scan, so it has no finite state space. This one makes the same
 * decisions: a worker runs its own tasks first and steals anyone's oldest, a joiner helps before it blocks, and a
 * blocked worker is made up for. It wakes a worker as early as the JDK could, and the search supplies every delay.
 */
public final class Pool {
    /** What helping gives if the caller is about to block, and must call {@link #unblock} afterwards. */
    private static final int COMPENSATED = 1 << 16;

    private final ForkJoinPool pool;
    private final TaskQueues queues = new TaskQueues();
    private final CountDownLatch terminated = new CountDownLatch(1);
    private Thread[] workers = {};
    /** Workers that are starting, running, idle or blocked. */
    private int total;
    private int running;
    private int idle;
    /** Idle workers that have been counted as running again, but have not woken yet. */
    private int wakeups;
    /** Workers that wait for quiescence, and what they and other such threads wait on. */
    private int quiescing;
    private CountDownLatch change;
    private boolean shutdown;
    private boolean stopping;

    public Pool(ForkJoinPool pool) {
        this.pool = pool;
    }

    public static Pool of(Object pool) {
        return ((ForkJoinPool_) pool).$model;
    }

    /** The calling worker's pool, or else the common one. */
    public static Pool current() {
        return of(Thread.currentThread() instanceof ForkJoinWorkerThread worker ? worker.getPool() : ForkJoinPool.commonPool());
    }

    private static ForkJoinTask_ internals(ForkJoinTask<?> task) {
        return (ForkJoinTask_) (Object) task;
    }

    private static ForkJoinWorkerThread_ worker(Thread thread) {
        return (ForkJoinWorkerThread_) (Object) thread;
    }

    public boolean isMine() {
        return Thread.currentThread() instanceof ForkJoinWorkerThread worker && worker.getPool() == pool;
    }

    public boolean isCommon() {
        return pool == ForkJoinPool.commonPool();
    }

    public void push(ForkJoinTask<?> task, boolean internal, boolean refusedAfterShutdown) {
        Entry entry = new Entry(Objects.requireNonNull(task), Thread.currentThread(), internal);
        boolean needsWorker;
        synchronized (this) {
            if (shutdown && refusedAfterShutdown) {
                throw new RejectedExecutionException();
            }
            queues.push(entry);
            announceQuiet();
            needsWorker = activate();
        }
        if (needsWorker) {
            startWorker();
        }
    }

    /** Sets one more worker running if there is work and room. Gives true if the caller has to start it. */
    private boolean activate() {
        int wanted = pool.getParallelism();
        if (running >= wanted && !queues.isEmpty() && isCommon()) {
            VM.lacksProcessor();
        }
        return !stopping && !queues.isEmpty() && running < wanted && (idle > 0 || total < wanted) && addRunner();
    }

    /** Wakes an idle worker. Gives true if there is none, and the caller has to start one. */
    private boolean addRunner() {
        running++;
        if (idle == 0) {
            total++;
            return true;
        }
        idle--;
        wakeups++;
        notify();
        return false;
    }

    private void startWorker() {
        boolean started = false;
        try {
            Thread worker = pool.getFactory().newThread(pool);
            if (worker != null) {
                worker.start();
                started = true;
            }
        } finally {
            if (!started) {
                leave(null);
            }
        }
    }

    /** A worker's life, between onStart and onTermination. */
    public void work() {
        boolean oldestFirst = pool.getAsyncMode();
        for (Entry entry; (entry = next(oldestFirst)) != null; ) {
            Thread_ me = (Thread_) (Object) Thread.currentThread();
            // Since Java 21 the common pool's workers drop their thread-local values, at moments that releases differ in.
            if (VM.release() >= 21 && isCommon() && entry.owner != Thread.currentThread() && me.threadLocals != null
                    && VM.choose(2) == 0) {
                me.threadLocals = null;
            }
            internals(entry.task).execute();
        }
    }

    private synchronized Entry next(boolean oldestFirst) {
        Thread me = Thread.currentThread();
        worker(me).$victim = null;
        enlist(me);
        while (!stopping) {
            Entry entry = queues.remove(queues.own(true, oldestFirst, null));
            if (entry != null || (entry = steal(any -> true)) != null) {
                return entry;
            }
            running--;
            idle++;
            announceQuiet();
            stopIfDone();
            while (wakeups == 0 && !stopping) {
                try {
                    wait();
                } catch (InterruptedException ignored) {
                    // An idle worker drops interrupts, as the JDK's does.
                }
            }
            wakeups -= stopping ? 0 : 1;
        }
        return null;
    }

    /** The worker's index, which it gets when it first needs one. */
    public synchronized int enlist(Thread worker) {
        if (indexOf(worker) < 0) {
            workers = Arrays.copyOf(workers, workers.length + 1);
            workers[workers.length - 1] = worker;
        }
        return indexOf(worker);
    }

    private int indexOf(Thread thread) {
        int index = workers.length - 1;
        while (index >= 0 && workers[index] != thread) {
            index--;
        }
        return index;
    }

    private Entry steal(Predicate<Entry> wanted) {
        Entry entry = queues.remove(queues.anyOldest(wanted));
        if (entry != null && entry.internal && isMine()) {
            worker(Thread.currentThread()).$victim = entry.owner;
        }
        return entry;
    }

    /** The worker has ended with an exception, so another takes over. */
    public void replace() {
        boolean needsWorker;
        synchronized (this) {
            needsWorker = activate();
        }
        if (needsWorker) {
            startWorker();
        }
    }

    /** The worker has ended, or could not be started. */
    public synchronized void leave(Thread worker) {
        if (worker != null && indexOf(worker) >= 0) {
            workers[indexOf(worker)] = null;
        }
        total--;
        announceQuiet();
        running -= stopping ? 0 : 1;
        stopIfDone();
    }

    private void stopIfDone() {
        if (shutdown && !stopping && idle == total && queues.isEmpty()) {
            stopping = true;
            notifyAll();
        }
        if (stopping && total == 0) {
            terminated.countDown();
        }
    }

    /** Takes the task back if the caller queued it, and it is the newest or {@code anywhere} is set. */
    public synchronized boolean takeBack(ForkJoinTask<?> task, boolean anywhere) {
        Entry entry = queues.own(isMine(), false, anywhere ? task : null);
        return entry != null && entry.task == task && queues.remove(entry) != null;
    }

    /** The caller's next task, or null. */
    public synchronized ForkJoinTask<?> ownTask(boolean remove) {
        Entry entry = queues.own(isMine(), pool.getAsyncMode(), null);
        return entry == null ? null : (remove ? queues.remove(entry) : entry).task;
    }

    /** The caller's next task, else anyone's, else null. */
    public synchronized ForkJoinTask<?> anyTask() {
        ForkJoinTask<?> own = ownTask(true);
        Entry stolen = own == null ? steal(any -> true) : null;
        return stolen == null ? own : stolen.task;
    }

    /** Runs what those who stole from the caller have queued, until the task is done or there is no more. */
    public int helpJoin(ForkJoinTask<?> task, boolean mayHelp) {
        Thread me = Thread.currentThread();
        return help(task, entry -> mayHelp && entry.internal && descendsFrom(entry.owner, me), false);
    }

    private boolean descendsFrom(Thread thief, Thread origin) {
        for (int hops = 0; hops < workers.length && thief != null; hops++) {
            if ((thief = worker(thief).$victim) == origin) {
                return true;
            }
        }
        return false;
    }

    /** Runs tasks of the same computation, the caller's own first. */
    public int helpComplete(ForkJoinTask<?> task, boolean mayHelp) {
        return help(task, entry -> mayHelp && completes(entry.task, task), true);
    }

    private static boolean completes(ForkJoinTask<?> part, ForkJoinTask<?> whole) {
        while (part != whole && part instanceof CountedCompleter<?> completer) {
            part = completer.getCompleter();
        }
        return part == whole;
    }

    /** Gives the task's status once it is done. Otherwise the caller is about to block. */
    private int help(ForkJoinTask<?> task, Predicate<Entry> wanted, boolean ownToo) {
        while (internals(task).status >= 0) {
            Entry entry;
            synchronized (this) {
                Entry own = ownToo ? queues.own(isMine(), false, null) : null;
                entry = queues.remove(own != null && wanted.test(own) ? own : queues.anyOldest(wanted));
            }
            if (entry == null) {
                return isMine() ? block() : 0;
            }
            internals(entry.task).execute();
        }
        return internals(task).status;
    }

    /** Runs the caller's own oldest tasks for as long as they are stages of a CompletableFuture. */
    public void helpStages(ForkJoinPool.ManagedBlocker blocker) {
        if (VM.release() < 22 && Thread.currentThread() instanceof ForkJoinWorkerThread && !isMine()) {
            return;
        }
        while (true) {
            Entry entry;
            synchronized (this) {
                entry = queues.own(isMine(), true, null);
                if (entry == null || !(entry.task instanceof CompletableFuture.AsynchronousCompletionTask) || blocker.isReleasable()) {
                    return;
                }
                queues.remove(entry);
            }
            internals(entry.task).execute();
        }
    }

    /** The calling worker is about to block. As in the JDK, a full pool grows only if no other worker counts as running. */
    public int block() {
        boolean needsWorker;
        synchronized (this) {
            running--;
            boolean othersSuffice = idle == 0 && running > 0 && total >= pool.getParallelism();
            needsWorker = !stopping && !othersSuffice && addRunner();
        }
        if (needsWorker) {
            startWorker();
        }
        return COMPENSATED;
    }

    public synchronized void unblock() {
        running++;
    }

    public void shutdown(boolean now) {
        if (isCommon()) {
            return;
        }
        Thread[] interrupted = {};
        synchronized (this) {
            shutdown = true;
            if (now && !stopping) {
                stopping = true;
                ((ForkJoinPool_) (Object) pool).markStopped();
                interrupted = workers.clone();
                for (Entry entry; (entry = queues.remove(queues.firstEntry())) != null; ) {
                    entry.task.cancel(false);
                }
                notifyAll();
            }
            stopIfDone();
        }
        for (Thread worker : interrupted) {
            if (worker != null && worker != Thread.currentThread()) {
                worker.interrupt();
            }
        }
    }

    public synchronized boolean isShutdown() {
        return shutdown;
    }

    public synchronized boolean isStopping() {
        return stopping;
    }

    public boolean isTerminated() {
        return terminated.getCount() == 0;
    }

    public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        if (isCommon()) {
            if (!awaitQuiescence(unit.toNanos(timeout), true) && Thread.interrupted()) {
                throw new InterruptedException();
            }
            return false;
        }
        // A pool that has ended does not look at the caller's interrupt.
        return isTerminated() || terminated.await(timeout, unit);
    }

    /** Helps until no other thread has work. The caller's interrupt stays set. */
    public boolean awaitQuiescence(long nanos, boolean interruptible) {
        boolean mine = isMine();
        while (true) {
            ForkJoinTask<?> task;
            CountDownLatch quiet;
            synchronized (this) {
                if (interruptible && VM.release() >= 22 && !queues.isEmpty() && Thread.currentThread().isInterrupted()) {
                    return false;
                }
                task = anyTask();
                if (task == null && (stopping || total - idle - quiescing == (mine ? 1 : 0))) {
                    announceQuiet();
                    return true;
                } else if (task == null) {
                    quiescing += mine ? 1 : 0;
                    change = change == null ? new CountDownLatch(1) : change;
                }
                quiet = change;
            }
            if (task != null) {
                internals(task).execute();
            } else if (!awaitChange(quiet, nanos, mine, interruptible)) {
                return false;
            }
        }
    }

    private boolean awaitChange(CountDownLatch quiet, long nanos, boolean mine, boolean interruptible) {
        boolean interrupted = !interruptible && Thread.interrupted();
        try {
            return quiet.await(nanos, TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            interrupted = true;
            return !interruptible;
        } finally {
            synchronized (this) {
                quiescing -= mine ? 1 : 0;
            }
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Lets those who wait for quiescence look again. */
    private void announceQuiet() {
        if (change != null) {
            change.countDown();
            change = null;
        }
    }

    public synchronized int size() {
        return total;
    }

    public synchronized int busyWorkers(boolean blockedToo) {
        return stopping ? total : blockedToo ? total - idle : running;
    }

    public synchronized int queued(boolean internal) {
        return queues.count(entry -> entry.internal == internal);
    }

    public synchronized int ownQueued() {
        return queues.count(entry -> entry.owner == Thread.currentThread());
    }
}
