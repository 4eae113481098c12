package patch.java.util.concurrent;

/** Only names a class that javac would hide. */
public final class CompletableFuture_ {
    private CompletableFuture_() { }

    /** A thread's wait for a future. */
    public static final class Signaller {
        /** The time that is left, or 0 if the wait has no timeout. */
        public long nanos;

        private Signaller() { }
    }
}
