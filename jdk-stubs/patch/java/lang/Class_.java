package patch.java.lang;

import bogorvm.runtime.VM;

public final class Class_ {
    private Class_() { }

    public native boolean isEnum();

    /** The JDK's version caches the constants in the mirror, which would tell equal states apart. */
    Object[] getEnumConstantsShared() {
        return isEnum() ? VM.enumValues((Class<?>) (Object) this) : null;
    }
}
