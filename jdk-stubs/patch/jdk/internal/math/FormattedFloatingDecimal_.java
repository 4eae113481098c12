package patch.jdk.internal.math;

public final class FormattedFloatingDecimal_ {
    private static final int MAX_DIGITS = 20;

    private FormattedFloatingDecimal_() { }

    /** The JDK keeps a buffer for each thread, whose stale digits would tell equal states apart. */
    static char[] getBuffer() {
        return new char[MAX_DIGITS];
    }
}
