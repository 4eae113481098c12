package patch.java.lang.invoke;

import bogorvm.runtime.Adapter;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;

/** Adapter overrides the rest. The translator turns calls of invoke and invokeExact into calls of Adapter. */
public abstract class MethodHandle_ {
    // The JDK's initialiser prepares lambda forms.
    static { }

    protected MethodType type;

    protected MethodHandle_() { }

    /** Final in some releases, so Adapter cannot override it. */
    public MethodHandle asType(MethodType wanted) {
        return ((Adapter) this).adapt(wanted);
    }

    @Override
    public String toString() {
        return "MethodHandle" + type;
    }
}
