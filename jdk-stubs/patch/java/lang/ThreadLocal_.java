package patch.java.lang;

/** Only names a class that javac would hide. */
public final class ThreadLocal_ {
    private ThreadLocal_() { }

    public static final class ThreadLocalMap {
        private ThreadLocalMap() { }
    }
}
