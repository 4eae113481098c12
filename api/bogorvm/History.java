package bogorvm;

import java.util.Arrays;

/**
 * Judges calls and returns as they happen. The checker replaces the methods that throw here, and reads the fields by name.
 */
final class History {
    static final int MAX_THREADS = 4;
    static final int MAX_RESULTS = 1000;
    static final int ANY_PROGRESS = 0;
    static final int OBSTRUCTION_FREE = 1;
    static final int LOCK_FREE = 2;
    private static final int WORDS = 512;

    /** The calls that are under way, and the ways in which those so far can have taken effect. */
    private final long[] ways = new long[WORDS];
    private final int[] transitions;
    private final int first;
    private final Object[] results;
    private final String[] resultTexts;
    private final String[] callTexts;

    History(Specification specification, Operation[] operations) {
        transitions = specification.transitions;
        first = specification.first;
        results = specification.results;
        resultTexts = new String[results.length];
        Arrays.setAll(resultTexts, i -> Operation.describe(results[i]));
        callTexts = new String[operations.length];
        Arrays.setAll(callTexts, i -> operations[i].toString());
    }

    void returns(int thread, Object result) {
        if (!returnsSame(thread, result)) {
            int number = Arrays.asList(results).indexOf(result);
            returnsNumber(thread, number, number < 0 ? Operation.describe(result) : resultTexts[number]);
        }
    }

    /** Takes a size, by its position among these descriptions. */
    int begin(String[] sizes, String bound) {
        throw new AssertionError();
    }

    /** Gives false if the history has ended, and the call is not to be made. */
    boolean calls(int thread, int operation) {
        throw new AssertionError();
    }

    /** Does nothing and gives false unless this very object is among the results. */
    private boolean returnsSame(int thread, Object result) {
        throw new AssertionError();
    }

    private void returnsNumber(int thread, int number, String text) {
        throw new AssertionError();
    }

    /** Gives false if a call can still run. Otherwise fails unless the calls that have not returned have to wait. */
    boolean end() {
        throw new AssertionError();
    }

    static void prepare(Object subject, int progress) {
        throw new AssertionError();
    }

    /** Suspends all other threads until this one's call has returned. */
    static void isolate(Thread thread) {
        throw new AssertionError();
    }

    /** Equal for graphs of objects with the same shape and values. */
    static String digest(Object root) {
        throw new AssertionError();
    }

    static int pick(long ways) {
        throw new AssertionError();
    }

    static void warn(String words) {
        throw new AssertionError();
    }

    static void refuse(String reason) {
        throw new AssertionError();
    }
}
