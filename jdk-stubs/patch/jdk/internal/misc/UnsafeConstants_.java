package patch.jdk.internal.misc;

/** A JVM overwrites these after the class's own initialiser. */
public final class UnsafeConstants_ {
    static int ADDRESS_SIZE0 = 8;
    public static int PAGE_SIZE = 4096;
    static boolean UNALIGNED_ACCESS = true;

    private UnsafeConstants_() { }
}
