package bogorvm.runtime;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.logging.ConsoleHandler;
import java.util.logging.ErrorManager;
import java.util.logging.Handler;
import java.util.logging.LogManager;
import java.util.logging.LogRecord;
import java.util.logging.SimpleFormatter;
import patch.java.lang.Runtime_;
import patch.java.util.logging.LogRecord_;
import patch.java.util.logging.StreamHandler_;

/** Keeps java.util.logging from adding states for what the program cannot see. */
public final class Logging {
    private static final String CONSOLE_HANDLER = "java.util.logging.ConsoleHandler";

    /** The log manager's shutdown hook, until some handler has anything to close. */
    private static Thread idleCleaner;
    private static boolean hasDeferred;
    private static boolean hasWarmHandler;

    private Logging() { }

    /** Whether the hook can wait for {@link #needCleaner}. The first is the global manager's, from its initialiser. */
    public static synchronized boolean defersCleaner(Thread hook) {
        if (hasDeferred || System.getProperty("java.util.logging.manager") != null) {
            return false;
        }
        hasDeferred = true;
        idleCleaner = hook;
        return true;
    }

    /** Another shutdown hook can see the cleaner take the handlers away. */
    public static synchronized void stopDeferring() {
        hasDeferred = true;
        needCleaner();
    }

    public static synchronized void needCleaner() {
        Thread hook = idleCleaner;
        idleCleaner = null;
        try {
            if (hook != null) {
                ((Runtime_) (Object) Runtime.getRuntime()).addShutdownHook$original(hook);
            }
        } catch (IllegalStateException shuttingDown) {
            // The handler stays open, as does one that is added after the hook has run.
        }
    }

    /** Whether only a trace could show what this handler prints. */
    public static boolean isUnseen(Handler handler) {
        return Library.discardsErrors() && handler.getClass() == ConsoleHandler.class
                && ((StreamHandler_) (Object) handler).output instanceof Console
                && handler.getFormatter().getClass() == SimpleFormatter.class
                && handler.getErrorManager().getClass() == ErrorManager.class;
    }

    /** What such a handler prints, without the time and the caller. It runs the same application code as the JDK. */
    public static String describe(Handler handler, LogRecord record) {
        if (!handler.isLoggable(record)) {
            return null;
        }
        if (Library.needsLogStamps()) {
            // A record finds its caller when it is first asked, which must be while that is on the stack.
            ((LogRecord_) (Object) record).getSourceClassName$original();
        }
        String line = record.getLevel().getName() + ": " + handler.getFormatter().formatMessage(record) + "\n";
        if (record.getThrown() == null) {
            return line;
        }
        StringWriter trace = new StringWriter();
        try {
            record.getThrown().printStackTrace(new PrintWriter(trace));
        } catch (RuntimeException ignored) {
            // A handler never throws what its formatter does.
        }
        return line + trace;
    }

    public static void print(Handler handler, String text) {
        if (text != null && ((StreamHandler_) (Object) handler).output instanceof Console console) {
            console.print(text);
        }
    }

    /** Makes the manager, unless that would run application code. Gives null then. */
    static LogManager warmManager() {
        boolean isCustom = System.getProperty("java.util.logging.manager") != null
                || System.getProperty("java.util.logging.config.class") != null;
        return isCustom ? null : LogManager.getLogManager();
    }

    /** Makes the root's handler, on the same condition. */
    static void warmHandlers() {
        LogManager manager = warmManager();
        if (manager != null && System.err instanceof Console && CONSOLE_HANDLER.equals(manager.getProperty("handlers"))
                && "java.util.logging.SimpleFormatter".equals(manager.getProperty(CONSOLE_HANDLER + ".formatter"))
                && manager.getProperty(CONSOLE_HANDLER + ".filter") == null) {
            manager.getLogger("").getHandlers();
            hasWarmHandler = true;
        }
    }

    /** The root's handler keeps the System.err of the moment when it is made, which on a JVM could come after this. */
    public static void noteNewErrorStream() {
        if (hasWarmHandler) {
            Library.assume("the default log handler is made before the program calls System.setErr");
        }
    }

    /** From Java 19 to 23 the JDK's handlers have a lock of their own, which the program cannot take. */
    public static boolean handlersHaveLocks() {
        return VM.release() >= 19 && VM.release() <= 23;
    }
}
