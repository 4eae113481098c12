package bogorvm.runtime;

import bogorvm.runtime.TaskQueues.Entry;

/** What a fork/join pool tells a program that monitors it. */
public final class PoolCounts {
    /** What getSurplusQueuedTaskCount allows a worker that has next to no active peers. */
    private static final int MOST_RESERVED = 8;

    private PoolCounts() { }

    private static void assumeExact() {
        Library.assume("the counts of a fork/join pool are exact, although a JVM's are estimates while it is busy");
    }

    public static boolean isQuiescent(Pool pool) {
        synchronized (pool) {
            return pool.quiescence.isReached();
        }
    }

    public static int size(Pool pool) {
        assumeExact();
        synchronized (pool) {
            if (pool.idle > 0) {
                Pool.assumeNoExpiry();
            }
            return pool.total;
        }
    }

    public static int active(Pool pool) {
        assumeExact();
        synchronized (pool) {
            int active = Math.max(pool.quiescence.activeWorkers(), 0);
            // Since Java 22, a worker that is becoming idle beside a busy one may count itself in again to have another look.
            return VM.release() >= 22 && active > 0 ? active + VM.choose(pool.idle + 1) : active;
        }
    }

    /** The JDK goes by the workers' thread states, in which an idle one that spins looks like a busy one. */
    public static int running(Pool pool) {
        synchronized (pool) {
            return VM.choose(pool.total + 1);
        }
    }

    public static int queued(Pool pool, boolean internal) {
        assumeExact();
        synchronized (pool) {
            return VM.release() >= 22 && pool.termination.isTerminated() ? 0 : pool.queues.count(internal);
        }
    }

    public static boolean hasSubmissions(Pool pool) {
        return queued(pool, false) > 0 && (VM.release() < 22 || !pool.termination.peekStopping());
    }

    public static int queuedBy(Pool pool, Thread worker) {
        synchronized (pool) {
            return pool.queues.size(Entry.order(worker, true));
        }
    }

    /** The calling worker's tasks, less a reserve that doubles each time that the share of active workers halves. */
    public static int surplus() {
        Pool pool = Pool.current();
        if (!pool.isMine()) {
            return 0;
        }
        pool.revealParallelism();
        synchronized (pool) {
            int reserve = 0;
            for (int share = pool.owner.targetSize() / 2; reserve < MOST_RESERVED && pool.quiescence.activeWorkers() <= share; share /= 2) {
                reserve = Math.max(1, 2 * reserve);
            }
            return queuedBy(pool, Thread.currentThread()) - reserve;
        }
    }

    public static int indexOf(Pool pool, Thread worker) {
        Library.assume("getPoolIndex numbers the workers of a fork/join pool from 0 with no gaps, which a JVM need not do");
        return pool.enlist(worker);
    }

    /** What follows the pool's name and hash code in its toString. */
    public static String describe(Pool pool) {
        Library.assume("the toString of a fork/join pool shows no steals or delayed tasks, and its active workers as running");
        Termination termination = pool.termination;
        synchronized (pool) {
            String stage = termination.isTerminated() ? "Terminated"
                    : termination.isStopping() ? "Terminating"
                    : termination.isShutdown() ? "Shutting down" : "Running";
            return new StringBuilder("[").append(stage)
                    .append(", parallelism = ").append(pool.owner.targetSize())
                    .append(", size = ").append(size(pool))
                    .append(", active = ").append(active(pool))
                    .append(", running = ").append(active(pool))
                    .append(", steals = 0, tasks = ").append(pool.queues.count(true))
                    .append(", submissions = ").append(pool.queues.count(false))
                    .append(']').toString();
        }
    }
}
