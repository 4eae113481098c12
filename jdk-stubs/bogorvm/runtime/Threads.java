package bogorvm.runtime;

import patch.java.lang.Shutdown_;
import patch.java.lang.Thread_;

/** What a JVM does around a thread's run method. */
public final class Threads {
    private Threads() { }

    static void run(Thread_ thread) {
        try {
            thread.run();
        } catch (Throwable exception) {
            handle(thread, exception);
            VM.handled();
        }
        thread.leaveContainer();
        VM.endThread();
    }

    static void handle(Thread_ thread, Throwable exception) {
        try {
            thread.dispatchUncaughtException(exception);
        } catch (Throwable fromHandler) {
            fail(fromHandler);
        }
    }

    /** The errors of assertion libraries put their messages together only when they are asked. */
    public static void fail(Throwable exception) {
        VM.uncaught(exception, exception instanceof AssertionError ? exception.getMessage() : null);
    }

    /** Called by the last thread that is not a daemon, if there may be shutdown hooks. */
    static void shutDownAfter(Thread last) {
        new Destroyer(last).start();
    }

    private static final class Destroyer extends Thread {
        private final Thread last;

        Destroyer(Thread last) {
            super(null, null, "DestroyJavaVM", 0, false);
            this.last = last;
        }

        @Override
        public void run() {
            try {
                last.join();
            } catch (InterruptedException ignored) {
                // The hooks run all the same.
            }
            Shutdown_.shutdown();
            Shutdown_.halt(0);
        }
    }
}
