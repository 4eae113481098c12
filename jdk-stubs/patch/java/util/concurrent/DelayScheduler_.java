package patch.java.util.concurrent;

/** Only names a class of Java 25. */
final class DelayScheduler_ {
    private DelayScheduler_() { }

    static final class ScheduledForkJoinTask {
        /** Whether the scheduler's own thread runs it, as it does a timeout. */
        boolean isImmediate;
    }
}
