package bogorvm.runtime;

import java.lang.reflect.Executable;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import patch.java.lang.Thread_;
import patch.java.lang.reflect.AccessibleObject_;

/** How a test ends. */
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

    /**
     * Whether the calling thread's task has failed only because its pool was stopped under it. If the task can fail
     * without that, the schedule in which the interrupt comes later shows it.
     */
    public static boolean excuses(Throwable exception) {
        boolean isProvoked = exception instanceof AssertionError || exception instanceof InterruptedException
                || exception.getCause() instanceof InterruptedException;
        if (!isProvoked || !((Thread_) (Object) Thread.currentThread()).$isDismissed) {
            return false;
        }
        VM.warn("a task throws " + exception.getClass().getName() + " when shutdownNow interrupts it, and the test never asks");
        return true;
    }

    /** Returns only if the exception is a failed assumption. */
    public static void failUnlessAborted(Throwable exception) {
        if (!is(exception, "org.opentest4j.TestAbortedException") && !is(exception, "org.testng.SkipException")
                && !is(exception, "org.junit.internal.AssumptionViolatedException")) {
            fail(exception);
        }
    }

    /** Never returns. */
    public static void fail(Throwable exception) {
        Threads.fail(unwrapped(exception));
    }

    /** A harness is no caller that an access check could go by. */
    public static <T extends Executable> T open(T member) {
        ((AccessibleObject_) (Object) member).override = true;
        return member;
    }

    public static String reasonOf(Throwable exception) {
        return exception.getMessage() == null ? exception.getClass().getName() : exception.getMessage();
    }

    /** Ends the run, as the next test would begin, whatever threads are left. `abort` is null if the test passed. */
    public static void end(String abort) {
        List<Throwable> failures = uncollected;
        if (failures != null && !failures.isEmpty()) {
            Threads.fail(failures.get(0));
        }
        VM.endTest(abort);
    }

    public static boolean is(Object object, String name) {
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
