package patch.sun.nio.ch;

/** No operation on a file blocks, so a thread that closes a channel has nobody to wake. */
final class NativeThread_ {
    static { }

    private NativeThread_() { }

    public static long current() {
        return 1;
    }

    static long current0() {
        return 1;
    }

    public static void signal(long thread) { }
}
