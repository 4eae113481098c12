package bogorvm.runtime;

/** Steps 7 to 12 of class initialisation (JVMS 5.5). The VM has made the caller the initialising thread. */
final class Classes {
    private Classes() { }

    static void initialise(Class<?> type) {
        try {
            for (Class<?> prerequisite : VM.prerequisites(type)) {
                VM.initialise(prerequisite);
            }
            VM.runInitialiser(type);
        } catch (Error error) {
            VM.finishInitialising(type, false);
            throw error;
        } catch (Throwable exception) {
            VM.finishInitialising(type, false);
            throw new ExceptionInInitializerError(exception);
        }
        VM.finishInitialising(type, true);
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
