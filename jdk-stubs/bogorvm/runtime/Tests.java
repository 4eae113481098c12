package bogorvm.runtime;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;

/** How a JUnit test ends. */
public final class Tests {
    private static final int MAX_WRAPPERS = 8;

    /** Failed assertions that futures hold, and that nobody has asked for. Null until there is one. */
    private static volatile List<Throwable> uncollected;

    private Tests() { }

    public static synchronized void keep(Throwable failure) {
        List<Throwable> more = uncollected == null ? new ArrayList<>() : new ArrayList<>(uncollected);
        more.add(failure);
        uncollected = more;
    }

    public static synchronized void collect(Throwable failure) {
        if (uncollected != null) {
            List<Throwable> fewer = new ArrayList<>(uncollected);
            fewer.remove(failure);
            uncollected = fewer;
        }
    }

    /** Returns only if the exception is a failed assumption. */
    static void failUnlessAborted(Throwable exception) {
        if (!is(exception, "org.opentest4j.TestAbortedException")
                && !is(exception, "org.junit.internal.AssumptionViolatedException")) {
            Threads.fail(unwrapped(exception));
        }
    }

    /** Ends the run, as the next test would begin, whatever threads are left. `abort` is null if the test passed. */
    static void end(Throwable abort) {
        List<Throwable> failures = uncollected;
        if (failures != null && !failures.isEmpty()) {
            Threads.fail(failures.get(0));
        }
        VM.endTest(abort == null ? null : String.valueOf(abort.getMessage()));
    }

    static boolean is(Object object, String name) {
        for (Class<?> type = object.getClass(); type != null; type = type.getSuperclass()) {
            if (type.getName().equals(name)) {
                return true;
            }
        }
        return false;
    }

    /** A failed assertion itself, if futures have only passed it on. A fork/join task does so in a blank copy. */
    private static Throwable unwrapped(Throwable exception) {
        Throwable inner = exception;
        for (int depth = 0; depth < MAX_WRAPPERS && inner.getCause() != null; depth++) {
            String message = inner.getMessage();
            boolean isCopy = inner.getClass() == inner.getCause().getClass() && (message == null || message.isEmpty());
            if (!isCopy && !(inner instanceof ExecutionException) && !(inner instanceof CompletionException)) {
                break;
            }
            inner = inner.getCause();
        }
        return inner instanceof AssertionError ? inner : exception;
    }
}
