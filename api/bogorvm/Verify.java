package bogorvm;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.ReentrantLock;

/**
 * What a test driver can ask of bogorvm.
 *
 * <p>On an ordinary JVM, choices are random, a false assumption throws, atomic blocks only exclude each other, and the
 * rest does nothing.
 */
public final class Verify {
    private Verify() { }

    /** Whether bogorvm is exploring the program. */
    public static boolean isChecking() {
        return false;
    }

    /** Any number from {@code min} to {@code max}, both included. The search tries each. */
    public static int choose(int min, int max) {
        if (min > max) {
            throw new IllegalArgumentException("no number lies between " + min + " and " + max);
        }
        int value = (int) (min + pick((long) max - min + 1));
        show(value);
        return value;
    }

    /** False, and also true. */
    public static boolean chooseBoolean() {
        boolean value = pick(2) == 1;
        show(value);
        return value;
    }

    /** Any of the values. */
    @SafeVarargs
    @SuppressWarnings("varargs")
    public static <T> T chooseFrom(T... values) {
        return chooseFrom(Arrays.asList(values));
    }

    /** Any of the values. */
    public static <T> T chooseFrom(List<T> values) {
        if (values.isEmpty()) {
            throw new IllegalArgumentException("there is nothing to choose from");
        }
        T value = values.get((int) pick(values.size()));
        show(value);
        return value;
    }

    /** Drops the run unless the condition holds. */
    public static void assume(boolean condition) {
        if (!condition) {
            discard();
        }
    }

    /** Runs the block with no other thread in between, unless it has to wait for one. */
    public static void atomic(Runnable block) {
        beginAtomic();
        try {
            block.run();
        } finally {
            endAtomic();
        }
    }

    /** Starts an atomic block. Blocks nest. */
    public static void beginAtomic() {
        Atomic.LOCK.lock();
    }

    /** Ends the innermost atomic block. */
    public static void endAtomic() {
        Atomic.LOCK.unlock();
    }

    /** Under {@code --heuristic program}, states with lower values are expanded first. */
    public static void heuristic(int value) { }

    /** Drops the run if any run has passed this method a graph of objects with the same shape and values. */
    public static void stopIfVisited(Object root) { }

    private static long pick(long count) {
        return ThreadLocalRandom.current().nextLong(count);
    }

    private static void discard() {
        throw new IllegalStateException("an assumption does not hold");
    }

    // These put a chosen value into the trace.
    private static void show(int value) { }

    private static void show(boolean value) { }

    private static void show(Object value) { }

    private static final class Atomic {
        static final ReentrantLock LOCK = new ReentrantLock();
    }
}
