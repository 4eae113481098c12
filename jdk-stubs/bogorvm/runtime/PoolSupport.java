package bogorvm.runtime;

/** The checker's own operations for the models of fork/join pools and exchangers. */
public final class PoolSupport {
    private PoolSupport() { }

    /** Whether the program ever parks a thread itself, or asks what one is parked on. */
    static native boolean parks();

    /** Whether the program can tell that another thread has started or ended. */
    static native boolean watchesLives();

    /** Whether the program can tell that another thread is blocked. */
    static native boolean watchesStates();

    /** Whether the question that a pool is answering comes from CompletableFuture. */
    static native boolean isCalledByFuture();

    /** Compares and sets the offer in an exchanger's slot. */
    public static native boolean swapOffer(Object exchanger, Object expected, Object offer);
}
