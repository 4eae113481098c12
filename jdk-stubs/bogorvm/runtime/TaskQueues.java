package bogorvm.runtime;

import java.util.concurrent.ForkJoinTask;
import java.util.function.Predicate;

/**
 * The queued tasks of a fork/join pool: a deque for each thread that pushed some.
 *
 * <p>They form one list, by owner and then by age, so that equal contents are equal states.
 */
final class TaskQueues {
    static final class Entry {
        final ForkJoinTask<?> task;
        final Thread owner;
        /** Whether the owner pushed it as one of the pool's workers. */
        final boolean internal;
        /** Since Java 25, a task that only workers may run calls for a worker sooner than others do. */
        final boolean signalsEagerly;
        /** Names its deque, and is never 0. */
        final long order;
        private Entry next;

        Entry(ForkJoinTask<?> task, Thread owner, boolean internal) {
            this.task = task;
            this.owner = owner;
            this.internal = internal;
            this.signalsEagerly = VM.release() >= 25 && (Pool.internals(task).status & WORKERS_ONLY) != 0;
            this.order = order(owner, internal);
        }

        static long order(Thread owner, boolean internal) {
            return 2 * VM.threadId(owner) + (internal ? 1 : 0);
        }

        /** Whether the calling thread pushed it as a worker. */
        boolean isOwn() {
            return internal && owner == Thread.currentThread();
        }

        /** Whether another thread than the caller pushed it from outside. */
        boolean isForeignSubmission() {
            return !internal && owner != Thread.currentThread();
        }

        boolean isNewest() {
            return next == null || next.order != order;
        }
    }

    /** A bit of a task's status. */
    private static final int WORKERS_ONLY = 1 << 24;

    private Entry first;

    boolean isEmpty() {
        return first == null;
    }

    void push(Entry entry) {
        Entry before = null;
        for (Entry each = first; each != null && each.order <= entry.order; each = each.next) {
            before = each;
        }
        if (before == null) {
            entry.next = first;
            first = entry;
        } else {
            entry.next = before.next;
            before.next = entry;
        }
    }

    /** Gives the entry, which may be null. */
    Entry remove(Entry entry) {
        if (entry != null && entry == first) {
            first = entry.next;
        } else if (entry != null) {
            Entry before = first;
            while (before.next != entry) {
                before = before.next;
            }
            before.next = entry.next;
        }
        return entry;
    }

    /** Removes the entry. If it lies in the middle of its deque, the newest takes its place. */
    void replaceByNewest(Entry entry) {
        Entry before = find(each -> each.next == entry && each.order == entry.order);
        Entry newest = find(each -> each.order == entry.order && each.isNewest());
        remove(entry);
        if (before != null && newest != entry) {
            remove(newest);
            newest.next = before.next;
            before.next = newest;
        }
    }

    /** The tasks of all workers, or all submissions. */
    int count(boolean internal) {
        int count = 0;
        for (Entry each = first; each != null; each = each.next) {
            count += each.internal == internal ? 1 : 0;
        }
        return count;
    }

    /** The length of one deque. */
    int size(long order) {
        int size = 0;
        for (Entry each = first; each != null; each = each.next) {
            size += each.order == order ? 1 : 0;
        }
        return size;
    }

    /** The first entry that is wanted, or null. */
    Entry find(Predicate<Entry> wanted) {
        Entry each = first;
        while (each != null && !wanted.test(each)) {
            each = each.next;
        }
        return each;
    }

    /** Any entry that is wanted, of which there must be one. The search tries each. */
    Entry any(Predicate<Entry> wanted) {
        Entry chosen = null;
        for (Entry each = first; each != null; each = each.next) {
            chosen = wanted.test(each) && (chosen == null || VM.choose(2) == 1) ? each : chosen;
        }
        return chosen;
    }

    /** The calling thread's newest or oldest entry, or null. With a task, only that task's entry counts. */
    Entry own(boolean internal, boolean oldest, ForkJoinTask<?> task) {
        Entry found = null;
        for (Entry each = first; each != null && !(oldest && found != null); each = each.next) {
            if (each.owner == Thread.currentThread() && each.internal == internal && (task == null || each.task == task)) {
                found = each;
            }
        }
        return found;
    }

    /** The oldest entry of any deque where that one is wanted, or null. The search tries each. */
    Entry anyOldest(Predicate<Entry> wanted) {
        int count = 0;
        while (oldest(wanted, count) != null) {
            count++;
        }
        return count == 0 ? null : oldest(wanted, VM.choose(count));
    }

    private Entry oldest(Predicate<Entry> wanted, int skip) {
        for (Entry before = null, each = first; each != null; before = each, each = each.next) {
            if ((before == null || before.order != each.order) && wanted.test(each) && skip-- == 0) {
                return each;
            }
        }
        return null;
    }
}
