package patch.jdk.internal.math;

public final class FloatingDecimal_ {
    private FloatingDecimal_() { }

    /** The JDK keeps a buffer for each thread, whose stale digits would tell equal states apart. */
    static BinaryToASCIIBuffer getBinaryToASCIIBuffer() {
        return new BinaryToASCIIBuffer();
    }

    static final class BinaryToASCIIBuffer { }
}
