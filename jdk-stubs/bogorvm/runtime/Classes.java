package bogorvm.runtime;

import patch.java.lang.Class_;
import patch.java.lang.Throwable_;

/** Steps 7 to 12 of class initialisation (JVMS 5.5). The VM has made the caller the initialising thread. */
final class Classes {
    private record Failure(Throwable thrown, String thread) { }

    private Classes() { }

    static void initialise(Class<?> type) {
        try {
            for (Class<?> prerequisite : VM.prerequisites(type)) {
                VM.initialise(prerequisite);
            }
            VM.runInitialiser(type);
        } catch (Throwable thrown) {
            ((Class_) (Object) type).$failure = new Failure(thrown, Thread.currentThread().getName());
            VM.finishInitialising(type, false);
            throw thrown instanceof Error error ? error : new ExceptionInInitializerError(thrown);
        }
        VM.finishInitialising(type, true);
    }

    /** For each later use of a class whose initialiser has failed. From 17.0.7 on, HotSpot tells how it did. */
    static void refuse(Class<?> type) {
        NoClassDefFoundError error = new NoClassDefFoundError("Could not initialize class ".concat(type.getName()));
        if (((Class_) (Object) type).$failure instanceof Failure failure && (VM.release() > 17 || Runtime.version().update() >= 7)) {
            String message = ((Throwable_) (Object) failure.thrown).detailMessage;
            Error cause = new ExceptionInInitializerError(new StringBuilder("Exception ").append(failure.thrown.getClass().getName())
                    .append(message == null ? "" : ": ".concat(message)).append(" [in thread \"").append(failure.thread).append("\"]").toString());
            cause.setStackTrace(failure.thrown.getStackTrace());
            error.initCause(cause);
        }
        throw error;
    }

    static void preinitialise(Class<?> type) {
        try {
            VM.initialise(type);
            if (type.getName().startsWith(WarmUp.PREFIX)) {
                WarmUp.run(type.getName().substring(WarmUp.PREFIX.length()));
            }
        } catch (Error | RuntimeException ignored) {
            // The class stays failed, or the cache empty, and the thread that needs it finds that out.
        }
        VM.preinitialised();
    }
}
