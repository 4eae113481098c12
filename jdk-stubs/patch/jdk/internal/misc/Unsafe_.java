package patch.jdk.internal.misc;

import java.security.ProtectionDomain;
import patch.java.lang.ClassLoader_;

public final class Unsafe_ {
    private Unsafe_() { }

    public static native Unsafe_ getUnsafe();

    public native int arrayBaseOffset0(Class<?> type);

    public native void copyMemory(Object from, long fromOffset, Object to, long toOffset, long length);

    public Class<?> defineClass0(
            String name, byte[] bytes, int offset, int length, ClassLoader loader, ProtectionDomain domain) {
        return ClassLoader_.defineClass1(loader, name, bytes, offset, length, domain, null);
    }
}
