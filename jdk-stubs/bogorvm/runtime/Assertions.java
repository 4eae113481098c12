package bogorvm.runtime;

/** The VM skips the initialisers that only ask whether assertions are on, until it hears that they may be off. */
public final class Assertions {
    // A search that hears too late has this class initialised before the base of its next pass.
    static {
        expect();
    }

    private Assertions() { }

    public static native void expect();
}
