package patch.java.lang;

public final class Shutdown_ {
    private Shutdown_() { }

    public static native void shutdown();

    public static native void halt(int status);
}
