package bogorvm.runtime;

import bogorvm.runtime.TaskQueues.Entry;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.locks.LockSupport;
import patch.java.util.concurrent.ForkJoinPool_;
import patch.java.util.concurrent.ForkJoinTask_;
import patch.java.util.concurrent.ForkJoinWorkerThread_;

/**
 * The scheduler of a ForkJoinPool. Tasks and workers are the JDK's own.
 *
 * <p>The JDK's scheduler scans at random and stamps each scan, so it has no finite state space. This one makes the same
 * decisions under its own monitor, which the program cannot reach, and the search supplies every delay:
 *
 * <ul>
 *   <li>A push onto an empty queue sets one more worker running, and so does a thief that leaves tasks behind.
 *   <li>A worker runs its own tasks first, and then steals the oldest of any queue.
 *   <li>A worker that blocks in a join or a managed block is replaced.
 * </ul>
 *
 * <p>Where the JDK has a gap between two decisions that loses a wake-up or a task, the monitor is released there too.
 * The JDK's scheduler was rewritten in Java 19 and in 22; the three designs are taken from 17, 21 and 25. Joins are in
 * {@link Helping}, and the rest is in {@link Quiescence}, {@link Termination} and {@link PoolCounts}.
 *
 * <p>Limits, each listed as an assumption where it applies: idle workers never expire, and threads outside the pool
 * never contend for a submission queue.
 */
public final class Pool {
    /** What helping gives if the caller is about to block, and must call {@link #unblock} afterwards. */
    private static final int COMPENSATED = 1 << 16;
    private static final String COMMON_PROPERTY = "java.util.concurrent.ForkJoinPool.common.";
    private static final long DEFAULT_KEEP_ALIVE_MILLIS = 60_000;
    private static final int DEFAULT_COMMON_SPARES = 256;

    public final Quiescence quiescence = new Quiescence(this);
    public final Termination termination = new Termination(this);
    public final boolean isCommon;
    final ForkJoinPool_ owner;
    final TaskQueues queues = new TaskQueues();
    /** Whether the number of processors has decided the pool's size. */
    private final boolean followsProcessors;
    private final int maximumSpares;

    /** By index. One that has ended leaves a null. */
    Thread[] workers = {};
    /** Workers that are starting, running, idle or blocked. */
    int total;
    int running;
    int idle;
    /** Idle workers that have been counted as running again, but have not woken yet. */
    private int wakeups;
    /** On Java 17: running workers that have found no task, and are about to become idle. */
    private int givingUp;
    /** Java 17 leaves workers that have stopped on its stack of idle ones, and then starts no more. */
    private boolean hasStaleIdlers;
    /** The only thread that has pushed from outside, or this object once there are several. */
    private Object submitter;

    public Pool(ForkJoinPool pool) {
        owner = (ForkJoinPool_) (Object) pool;
        // The class's initialiser makes the common pool before any other can be made.
        isCommon = ForkJoinPool.commonPool() == null;
        followsProcessors = isCommon && System.getProperty(COMMON_PROPERTY + "parallelism") == null;
        maximumSpares = isCommon ? commonSpares() : Integer.MAX_VALUE;
    }

    private static int commonSpares() {
        String spares = System.getProperty(COMMON_PROPERTY + "maximumSpares");
        try {
            return spares == null ? DEFAULT_COMMON_SPARES : Integer.parseInt(spares);
        } catch (NumberFormatException ignoredByTheJdk) {
            return DEFAULT_COMMON_SPARES;
        }
    }

    public static Pool of(Object pool) {
        return ((ForkJoinPool_) pool).$model;
    }

    /** The calling worker's pool, or else the common one. */
    public static Pool current() {
        Thread me = Thread.currentThread();
        return of(me instanceof ForkJoinWorkerThread ? worker(me).pool : ForkJoinPool.commonPool());
    }

    static ForkJoinTask_ internals(ForkJoinTask<?> task) {
        return (ForkJoinTask_) (Object) task;
    }

    static ForkJoinWorkerThread_ worker(Thread thread) {
        return (ForkJoinWorkerThread_) (Object) thread;
    }

    /** Whether the JDK has the second of the three designs. */
    static boolean isJava19To21() {
        return VM.release() >= 19 && VM.release() < 22;
    }

    public boolean isMine() {
        Thread me = Thread.currentThread();
        return me instanceof ForkJoinWorkerThread && (Object) worker(me).pool == owner;
    }

    /** The program, or a parallel stream, asks how large the pool is. */
    public void revealParallelism() {
        // CompletableFuture asks whether or not it will use the pool.
        if (followsProcessors && !PoolSupport.isCalledByFuture()) {
            VM.lacksProcessor();
        }
    }

    /** Queues a task from outside, unless the pool has been shut down. */
    public void submit(ForkJoinTask<?> task) {
        Objects.requireNonNull(task);
        if (termination.isShutdown()) {
            throw new RejectedExecutionException();
        }
        push(task, false, true);
    }

    /** The public externalSubmit, which since Java 22 overlooks a shutdown if it finds the caller's queue at once. */
    public void submitExternally(ForkJoinTask<?> task) {
        if (VM.release() >= 22 && Helping.hasProbe() && termination.isShutdown() && VM.choose(2) == 0) {
            push(task, false, false);
        } else {
            submit(task);
        }
    }

    public void push(ForkJoinTask<?> task, boolean internal, boolean refusable) {
        Entry entry = new Entry(Objects.requireNonNull(task), Thread.currentThread(), internal);
        if (!internal) {
            Helping.giveProbe();
        }
        boolean needsWorker;
        synchronized (this) {
            if (refusable && termination.refusesSubmissionInProgress(submitter != entry.owner)) {
                throw new RejectedExecutionException();
            }
            if (!internal) {
                noteSubmitter();
                submitter = submitter == null || submitter == entry.owner ? entry.owner : this;
            }
            int ahead = queues.size(entry.order);
            queues.push(entry);
            quiescence.announceChange();
            noteIfFull();
            needsWorker = ahead <= (entry.signalsEagerly ? 1 : 0) && signal();
        }
        if (needsWorker) {
            startWorker();
        }
    }

    /** A thread outside the pool is about to use a submission queue. */
    void noteSubmitter() {
        if (submitter != null && submitter != Thread.currentThread()) {
            Library.assume("threads outside a fork/join pool do not contend for its submission queues");
        }
    }

    private void noteIfFull() {
        if (followsProcessors && running >= owner.targetSize()) {
            VM.lacksProcessor();
        }
    }

    /** Sets one more worker running if there is room. Gives true if the caller has to start it. */
    boolean signal() {
        return running < owner.targetSize() && (idle > 0 || total < owner.coreSize()) && addRunner(idle > 0);
    }

    /** Gives true if the caller has to start the worker. */
    private boolean addRunner(boolean wakesIdler) {
        if (termination.isStopping() && (idle > 0 || hasStaleIdlers)) {
            return false;
        }
        running++;
        if (!wakesIdler) {
            total++;
            return true;
        }
        assumeNoExpiry();
        idle--;
        wakeups++;
        notify();
        return false;
    }

    static void assumeNoExpiry() {
        Library.assume("idle workers of a fork/join pool never expire");
    }

    void startWorker() {
        boolean started = false;
        try {
            Thread worker = VM.release() >= 19 && termination.peekStopping() ? null : owner.newWorker();
            if (worker != null) {
                worker(worker).$isCounted = true;
                worker.start();
                started = true;
            }
        } finally {
            if (!started) {
                leave(null, false);
            }
        }
    }

    /** A worker is about to call onStart. */
    public void register() {
        Thread me = Thread.currentThread();
        if (!isMine() || !worker(me).$isCounted) {
            throw VM.refuse("a fork/join worker that its pool has not started has no model; try --real-pools");
        }
        if (VM.release() < 19 && worker(me).clearsLocals()) {
            worker(me).clearLocals();
        }
        // Only the program's own workers do anything before they look for a task.
        if (isCustom(me)) {
            enlist(me);
        }
    }

    static boolean isCustom(Thread worker) {
        return VM.isApplicationClass(worker.getClass());
    }

    /** A worker's life, between onStart and onTermination. */
    public void work() {
        Thread thread = Thread.currentThread();
        ForkJoinWorkerThread_ me = worker(thread);
        for (boolean foundNothing = false; ; ) {
            Entry entry;
            boolean needsWorker;
            synchronized (this) {
                if (!me.$hasWorked && termination.isStopping() && !isJava19To21()) {
                    return;
                }
                me.$hasWorked = true;
                enlist(thread);
                givingUp -= foundNothing && canStopEarly() ? 1 : 0;
                if (foundNothing && !rest(me)) {
                    return;
                }
                while ((entry = take()) == null && !canMissSignal()) {
                    if (!rest(me)) {
                        return;
                    }
                }
                foundNothing = entry == null;
                givingUp += foundNothing && canStopEarly() ? 1 : 0;
                needsWorker = !foundNothing && !entry.isOwn() && propagateSignal(me, entry);
            }
            if (needsWorker) {
                startWorker();
            }
            if (!foundNothing) {
                // The JDK drops thread-local values between runs of tasks, at moments that releases differ in.
                if (!entry.isOwn() && me.hasLocals() && me.clearsLocals() && VM.choose(2) == 0) {
                    me.clearLocals();
                }
                internals(entry.task).execute();
            }
        }
    }

    /** Even in a pool that is stopping, a worker runs its own tasks, and goes on with a scan that it has begun. */
    private Entry take() {
        Entry own = takeOwn();
        if (own != null || queues.isEmpty()) {
            return own;
        }
        return VM.release() >= 22 && termination.isStopping() && VM.choose(2) == 0 ? null : steal();
    }

    /** The calling worker's next task, or null. */
    Entry takeOwn() {
        return queues.remove(queues.own(true, owner.getAsyncMode$original(), null));
    }

    Entry steal() {
        return queues.remove(queues.anyOldest(any -> true));
    }

    /**
     * Before Java 22, a worker that has found nothing still counts as running for a moment, so that a task which comes
     * then wakes nobody. Only the last running worker looks again.
     */
    private boolean canMissSignal() {
        boolean isMissed = running > 1 ? VM.release() < 22 : canStopEarly() && owner.targetSize() == 1 && !termination.isShutdown();
        return isMissed && !termination.isStopping();
    }

    private boolean canStopEarly() {
        return VM.release() < 19 && !isCommon;
    }

    /**
     * On Java 17 the last worker stops counting as running before it looks again, and a shutdown does not look at the
     * submissions. One that comes just then cancels them.
     */
    boolean mayLookIdle() {
        return running == 1 && givingUp == 1 && queues.count(false) > 0;
    }

    /** A thief calls for another worker if it leaves tasks in a queue that it has just turned to. */
    private boolean propagateSignal(ForkJoinWorkerThread_ me, Entry stolen) {
        boolean isNewSource = me.$source != stolen.order;
        me.$source = stolen.order;
        me.$victim = stolen.internal ? stolen.owner : null;
        return (isNewSource || stolen.signalsEagerly) && queues.size(stolen.order) > 0 && signal();
    }

    /** Waits for a signal. Gives false if the worker is to end. */
    private boolean rest(ForkJoinWorkerThread_ me) {
        me.$source = 0;
        me.$victim = null;
        if (!termination.isStopping()) {
            if (running == 1 && queues.count(false) > 0) {
                return true;
            }
            me.$isIdle = true;
            running--;
            idle++;
            quiescence.announceChange();
            termination.stopIfDone();
            awaitSignal();
            boolean isSignalled = wakeups > 0;
            if (isSignalled) {
                wakeups--;
            } else {
                idle--;
                running++;
            }
            // Java 19 to 21 stop an idle worker by signalling it.
            if (isSignalled || isJava19To21() && !queues.isEmpty()) {
                me.$isIdle = false;
                return true;
            }
        }
        me.$isIdle = true;
        hasStaleIdlers = VM.release() < 19;
        return false;
    }

    /** The JDK parks here. That is imitated only for a program that could tell it from waiting on a monitor. */
    private void awaitSignal() {
        if (termination.isStopping()) {
            return;
        }
        if (owner.keepAlive != DEFAULT_KEEP_ALIVE_MILLIS || isCustom(Thread.currentThread()) || PoolSupport.watchesLives()) {
            assumeNoExpiry();
        }
        if (PoolSupport.parks()) {
            LockSupport.setCurrentBlocker(owner);
        }
        boolean hadInterrupt = false;
        // The last worker to become idle waits with a timeout.
        for (long millis = running == 0 && PoolSupport.watchesStates() ? DEFAULT_KEEP_ALIVE_MILLIS : 0;
                wakeups == 0 && !termination.isStopping(); millis = 0) {
            try {
                wait(millis);
            } catch (InterruptedException dropped) {
                hadInterrupt = true;
            }
        }
        // An idle worker drops an interrupt. Since Java 19 it spins first, and keeps the flag if it is signalled meanwhile.
        if (hadInterrupt && wakeups > 0 && VM.release() >= 19 && VM.choose(2) == 1) {
            VM.interrupt(Thread.currentThread());
        }
        if (PoolSupport.parks()) {
            LockSupport.setCurrentBlocker(null);
            // The permit is used up, unless the signal came before the worker had parked.
            if (VM.choose(2) == 0) {
                LockSupport.unpark(Thread.currentThread());
                LockSupport.park();
            }
        }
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

    /** The calling worker has ended, or with null, one could not be started. A failed one's tasks are cancelled. */
    public void leave(Thread worker, boolean hasFailed) {
        List<Entry> orphans = hasFailed ? new ArrayList<>() : null;
        boolean needsWorker;
        Termination.Duties duties;
        synchronized (this) {
            if (worker != null && indexOf(worker) >= 0) {
                workers[indexOf(worker)] = null;
            }
            for (Entry entry; hasFailed && (entry = queues.remove(queues.own(true, false, null))) != null; ) {
                orphans.add(entry);
            }
            total--;
            running--;
            quiescence.announceChange();
            termination.stopIfDone();
            duties = termination.duties();
            needsWorker = hasFailed && !termination.isStopping() && isReplaced(worker) && signal();
        }
        if (hasFailed) {
            orphans.forEach(Termination::cancel);
        }
        termination.carryOut(duties);
        if (needsWorker) {
            startWorker();
        }
    }

    /** Since Java 19, so is a worker whose onStart has thrown. */
    private boolean isReplaced(Thread failed) {
        return worker(failed).$hasWorked || VM.release() >= 19 && !queues.isEmpty();
    }

    /** The calling worker is about to block. As in the JDK, a full pool grows only if no other worker counts as running. */
    int block() {
        boolean needsWorker;
        synchronized (this) {
            boolean isFull = total >= owner.coreSize();
            boolean wakesIdler = idle > 0 && (VM.release() < 19 ? isFull : running <= owner.targetSize());
            boolean othersSuffice = !wakesIdler && isFull && running > 1;
            if (!wakesIdler && !othersSuffice && total - owner.targetSize() >= maximumSpares) {
                throw VM.refuse("a common pool that has used up its maximumSpares has no model; try --real-pools");
            }
            running--;
            needsWorker = !othersSuffice && addRunner(wakesIdler);
        }
        if (needsWorker) {
            startWorker();
        }
        return COMPENSATED;
    }

    public synchronized void unblock() {
        running++;
    }

    public void managedBlock(ForkJoinPool.ManagedBlocker blocker) throws InterruptedException {
        for (boolean isDone = false; !isDone && !blocker.isReleasable(); ) {
            if (VM.release() >= 22 && termination.peekStopping()) {
                throw new InterruptedException();
            }
            block();
            try {
                isDone = blocker.block();
            } finally {
                unblock();
            }
        }
    }
}
