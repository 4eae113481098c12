package patch.java.lang;

/** Only names a class that javac would hide. */
final class ThreadLocal_ {
    private ThreadLocal_() { }

    static final class ThreadLocalMap { }
}
