package patch.jdk.internal.misc;

public final class Unsafe_ {
    private Unsafe_() { }

    public static native Unsafe_ getUnsafe();

    public native int arrayBaseOffset0(Class<?> type);

    public native void copyMemory(Object from, long fromOffset, Object to, long toOffset, long length);
}
