package bogorvm;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/**
 * Runs every scenario on one object, as choices of the search.
 *
 * <p>A thread chooses each call only when it gets there, and nothing remembers the earlier ones. So scenarios that have
 * brought the object to the same state are searched once from there on. Threads with as many calls are put in the
 * order of their first calls, which leaves out scenarios that differ by swapping them.
 */
final class Scenarios {
    static final int MAX_CALLS = 8;
    /** A call that is still blocked after so long is taken to wait for ever. One that polls makes states all that time. */
    private static final long PATIENCE_MILLIS = 5000;

    private final Object subject;
    private final Operation[] operations;
    private final Method[] methods;
    private final Specification specification;
    private final History history;
    /** The checker reads this too. */
    private final int progress;
    private final boolean blocks;

    Scenarios(Object subject, Operation[] operations, Specification specification, int progress) {
        this.subject = subject;
        this.operations = operations;
        this.specification = specification;
        methods = new Method[operations.length];
        Arrays.setAll(methods, i -> operations[i].methodOf(subject.getClass()));
        history = new History(specification, operations);
        this.progress = progress;
        boolean hasGuard = false;
        for (Operation operation : operations) {
            hasGuard |= operation.guard != null;
        }
        blocks = hasGuard;
        if (blocks && progress != History.ANY_PROGRESS) {
            throw new IllegalStateException("an operation that waits is neither lock-free nor obstruction-free");
        }
    }

    void run(int mostBefore, int mostThreads, int mostEach) throws InterruptedException {
        List<int[]> sizes = new ArrayList<>();
        for (int before = 0; before <= mostBefore; before++) {
            addSizes(new int[] {before}, mostThreads, mostEach, sizes);
        }
        sizes.sort(Comparator.comparingInt(Scenarios::total));
        String[] descriptions = new String[sizes.size()];
        Arrays.setAll(descriptions, i -> describe(sizes.get(i)));
        Caller[] callers = new Caller[mostThreads];
        Thread[] threads = new Thread[mostThreads];
        for (int i = 0; i < mostThreads; i++) {
            callers[i] = new Caller(i);
            threads[i] = new Thread(callers[i]);
            threads[i].setDaemon(blocks);
        }
        String bound = "a scenario has at most " + calls(mostBefore) + " before its threads, and " + mostThreads
                + " threads of " + calls(mostEach);
        int count = plan(sizes.get(history.begin(descriptions, bound)), callers);
        for (int i = 0; i < count; i++) {
            threads[i].start();
        }
        if (progress == History.OBSTRUCTION_FREE) {
            History.isolate(threads[History.pick(count)]);
        }
        do {
            for (int i = 0; i < count; i++) {
                threads[i].join(blocks ? PATIENCE_MILLIS : 0);
            }
        } while (!history.end());
        for (int i = 0; blocks && i < count; i++) {
            threads[i].interrupt();
        }
    }

    /** A size is the number of calls before, and then that of each thread, in falling order. */
    private static void addSizes(int[] start, int threadsLeft, int most, List<int[]> sizes) {
        if (start.length > 2) {
            sizes.add(start);
        }
        for (int calls = 1; threadsLeft > 0 && calls <= most; calls++) {
            int[] longer = Arrays.copyOf(start, start.length + 1);
            longer[start.length] = calls;
            addSizes(longer, threadsLeft - 1, calls, sizes);
        }
    }

    private static int total(int[] size) {
        int total = 0;
        for (int calls : size) {
            total += calls;
        }
        return total;
    }

    private static String calls(int count) {
        return count + (count == 1 ? " call" : " calls");
    }

    private static String describe(int[] size) {
        StringBuilder text = new StringBuilder(size[0] == 0 ? "" : size[0] + " then ").append(size[1]);
        for (int i = 2; i < size.length; i++) {
            text.append('+').append(size[i]);
        }
        return text.toString();
    }

    /** Makes the calls before, and tells each thread how it starts and what it may call. Gives the number of threads. */
    private int plan(int[] size, Caller[] callers) {
        int state = specification.first;
        for (int left = size[0]; left > 0; left--) {
            int operation = History.pick(operations.length);
            int next = specification.transitions[2 * (state * operations.length + operation) + 1];
            if (next != Specification.WAITS) {
                call(0, operation);
                state = next;
            }
        }
        int count = size.length - 1;
        long[] allowed = new long[count];
        List<String> roles = new ArrayList<>();
        List<Integer> owners = new ArrayList<>();
        for (int operation = 0; operation < operations.length; operation++) {
            String role = operations[operation].role;
            if (role != null && !roles.contains(role)) {
                roles.add(role);
                owners.add(History.pick(count));
            }
            for (int i = 0; i < count; i++) {
                allowed[i] |= role == null || owners.get(roles.indexOf(role)) == i ? 1L << operation : 0;
            }
        }
        int first = 0;
        for (int i = 0; i < count; i++) {
            long candidates = allowed[i] & -1L << (i > 0 && size[i] == size[i + 1] ? first : 0);
            // A thread that is left without a first call does nothing.
            first = candidates == 0 ? first : pickAmong(candidates);
            callers[i].first = first;
            callers[i].calls = candidates == 0 ? 0 : size[i + 1];
            callers[i].allowed = allowed[i];
        }
        return count;
    }

    private static int pickAmong(long operations) {
        long rest = operations;
        for (int skipped = History.pick(Long.bitCount(operations)); skipped > 0; skipped--) {
            rest &= rest - 1;
        }
        return Long.numberOfTrailingZeros(rest);
    }

    /** The checker takes a thread with this frame to be inside a call, and finds {@link #progress} through its receiver. */
    private void call(int thread, int operation) {
        if (history.calls(thread, operation)) {
            Object result = operations[operation].call(methods[operation], subject);
            history.returns(thread, result);
        }
    }

    private final class Caller implements Runnable {
        private final int thread;
        int first;
        int calls;
        long allowed;

        Caller(int thread) {
            this.thread = thread;
        }

        @Override
        public void run() {
            int operation = first;
            int left = calls;
            long choices = allowed;
            // What stays in these would keep the states of different scenarios apart.
            first = 0;
            calls = 0;
            while (left-- > 0) {
                call(thread, operation);
                operation = left > 0 ? pickAmong(choices) : 0;
            }
        }
    }
}
