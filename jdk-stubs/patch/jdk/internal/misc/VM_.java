package patch.jdk.internal.misc;

public final class VM_ {
    private VM_() { }

    public static native void initLevel(int level);

    public static native Thread.State toThreadState(int status);
}
