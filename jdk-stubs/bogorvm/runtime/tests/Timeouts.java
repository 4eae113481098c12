package bogorvm.runtime.tests;

import bogorvm.runtime.Library;
import bogorvm.runtime.VM;
import org.junit.jupiter.api.extension.InvocationInterceptor.Invocation;
import org.junit.runners.model.Statement;

/** A framework's timeout is meant for one run, so a check keeps only the thread that it brings. */
public final class Timeouts {
    private Timeouts() { }

    public interface Body {
        Object run() throws Throwable;
    }

    public static Body of(Statement statement) {
        return () -> {
            statement.evaluate();
            return null;
        };
    }

    public static Body of(Invocation invocation) {
        return invocation::proceed;
    }

    public static void assume() {
        Library.assume("the test has to end, but its framework's timeouts do not say how soon");
    }

    /** A null name stands for the JDK's default. */
    public static Object inThread(String name, boolean isDaemon, Body body) throws Throwable {
        assume();
        StandIn thread = name == null ? new StandIn(body) : new StandIn(name, body);
        thread.setDaemon(isDaemon);
        thread.start();
        VM.join(thread, 0);
        if (thread.thrown != null) {
            throw thread.thrown;
        }
        return thread.result;
    }

    /** The VM knows this class. Its starter only waits for it, so the two never run beside each other. */
    private static final class StandIn extends Thread {
        private final Body body;
        private Object result;
        private Throwable thrown;

        StandIn(Body body) {
            this.body = body;
        }

        StandIn(String name, Body body) {
            super(name);
            this.body = body;
        }

        @Override
        public void run() {
            try {
                result = body.run();
            } catch (Throwable exception) {
                thrown = exception;
            }
        }
    }
}
