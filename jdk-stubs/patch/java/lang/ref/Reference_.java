package patch.java.lang.ref;

public final class Reference_ {
    private Reference_() { }

    static final class ReferenceHandler {
        /** Weak references never clear, so this thread would have nothing to do. */
        public void start() { }
    }
}
