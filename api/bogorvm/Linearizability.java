package bogorvm;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.Predicate;

/**
 * Proves that a class is safe to share: whatever threads call on it, the results are those of the same calls made one
 * at a time, each at some moment between its start and its return.
 *
 * <pre>{@code
 * Linearizability.of(ConcurrentLinkedQueue::new)
 *         .operation("offer", 1)
 *         .operation("offer", 2)
 *         .operation("poll")
 *         .check();
 * }</pre>
 *
 * @param <S> the class of the specification
 */
public final class Linearizability<S> {
    private final Callable<?> subject;
    private final Callable<S> specification;
    private final List<Operation> operations = new ArrayList<>();
    private int before = 1;
    private int threads = 2;
    private int each = 2;
    private int progress = History.ANY_PROGRESS;

    private Linearizability(Callable<?> subject, Callable<S> specification) {
        this.subject = Objects.requireNonNull(subject, "the constructor is null");
        this.specification = Objects.requireNonNull(specification, "the specification is null");
    }

    /** Tests what the constructor makes against the same class, as one thread sees it. */
    public static <T> Linearizability<T> of(Callable<T> constructor) {
        return new Linearizability<>(constructor, constructor);
    }

    /** Tests what the constructor makes against a simple class that has methods of the same names. */
    public static <S> Linearizability<S> of(Callable<?> constructor, Callable<S> specification) {
        return new Linearizability<>(constructor, specification);
    }

    /** Adds a call that threads can make. Its results are compared with {@code equals}, and exceptions by their class. */
    public Linearizability<S> operation(String method, Object... arguments) {
        if (operations.size() == Long.SIZE) {
            throw new IllegalArgumentException("there can be at most " + Long.SIZE + " operations");
        }
        // Java passes a lone null as the array.
        Object[] values = arguments == null ? new Object[] {null} : arguments.clone();
        operations.add(new Operation(Objects.requireNonNull(method, "the method's name is null"), values));
        return this;
    }

    /** The last operation blocks until this holds of the specification, as {@code take} waits for an element. */
    @SuppressWarnings("unchecked")
    public Linearizability<S> waitsUntil(Predicate<? super S> condition) {
        last().guard = (Predicate<Object>) Objects.requireNonNull(condition, "the condition is null");
        return this;
    }

    /** Only one thread calls the last operation, and the same thread calls all others that have this role. */
    public Linearizability<S> role(String name) {
        last().role = Objects.requireNonNull(name, "the role's name is null");
        return this;
    }

    /** The largest scenario: calls before the threads start, threads, and calls in each. By default 1, 2 and 2. */
    public Linearizability<S> upTo(int callsBefore, int threadCount, int callsEach) {
        if (callsBefore < 0 || callsBefore > Scenarios.MAX_CALLS || callsEach < 1 || callsEach > Scenarios.MAX_CALLS
                || threadCount < 2 || threadCount > History.MAX_THREADS) {
            throw new IllegalArgumentException("a scenario has 0 to " + Scenarios.MAX_CALLS + " calls before, and 2 to "
                    + History.MAX_THREADS + " threads with 1 to " + Scenarios.MAX_CALLS + " calls each");
        }
        before = callsBefore;
        threads = threadCount;
        each = callsEach;
        return this;
    }

    /** Also proves that some call always returns, however long any of the threads are suspended. */
    public Linearizability<S> lockFree() {
        progress = History.LOCK_FREE;
        return this;
    }

    /** Also proves that a call returns whenever all other threads are suspended. */
    public Linearizability<S> obstructionFree() {
        progress = Math.max(progress, History.OBSTRUCTION_FREE);
        return this;
    }

    /**
     * Tries every scenario on every schedule, smallest first.
     *
     * @throws IllegalStateException unless bogorvm is checking the program
     */
    public void check() {
        last();
        if (!Verify.isChecking()) {
            throw new IllegalStateException("only bogorvm can check linearizability: use @ModelCheck or bogorvm check");
        }
        Operation[] calls = operations.toArray(new Operation[0]);
        try {
            Object tested = Objects.requireNonNull(subject.call(), "the constructor gave null");
            History.prepare(tested, progress);
            Specification expected = new Specification(specification, calls, before + threads * each);
            new Scenarios(tested, calls, expected, progress).run(before, threads, each);
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    private Operation last() {
        if (operations.isEmpty()) {
            throw new IllegalStateException("name an operation first");
        }
        return operations.get(operations.size() - 1);
    }
}
