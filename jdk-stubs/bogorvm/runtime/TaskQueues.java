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
        private final long order;
        private Entry next;

        Entry(ForkJoinTask<?> task, Thread owner, boolean internal) {
            this.task = task;
            this.owner = owner;
            this.internal = internal;
            this.order = 2 * VM.threadId(owner) + (internal ? 1 : 0);
        }
    }

    private Entry first;

    boolean isEmpty() {
        return first == null;
    }

    Entry firstEntry() {
        return first;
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

    int count(Predicate<Entry> wanted) {
        int count = 0;
        for (Entry each = first; each != null; each = each.next) {
            count += wanted.test(each) ? 1 : 0;
        }
        return count;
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
