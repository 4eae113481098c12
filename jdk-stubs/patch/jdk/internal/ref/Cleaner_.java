package patch.jdk.internal.ref;

/** What frees the memory of a direct buffer that has become garbage. */
public final class Cleaner_ {
    private Cleaner_() { }

    public native void clean();
}
