package bogorvm.runtime;

/** The checker's own operations for the models of fork/join pools and exchangers. */
public final class PoolSupport {
    private PoolSupport() { }

    /** Whether the program ever parks a thread itself, or asks what one is parked on. */
    public static native boolean parks();

    /** Whether the program can tell that another thread has started or ended. */
    static native boolean watchesLives();

    /** Whether the program can tell that another thread is blocked. */
    static native boolean watchesStates();

    /** Whether the question that a pool is answering comes from CompletableFuture. */
    static native boolean isCalledByFuture();

    /** Takes the offer out of an exchanger's slot. If there is none, leaves this one there and gives null. */
    public static native Offer takeOrOffer(Object exchanger, Offer offer);

    /** Takes the offer back, unless another thread has taken it. */
    public static native boolean withdraw(Object exchanger, Offer offer);
}
