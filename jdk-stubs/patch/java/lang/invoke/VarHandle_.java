package patch.java.lang.invoke;

import bogorvm.runtime.Handle;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle.AccessMode;
import java.util.List;

public abstract class VarHandle_ {
    // The JDK's initialiser prepares the linking of access modes, which the VM interprets instead.
    static { }

    protected VarHandle_() { }

    public native Class<?> varType();

    public native List<Class<?>> coordinateTypes();

    public boolean isAccessModeSupported(AccessMode mode) {
        return ((Handle) this).supports(mode);
    }

    public MethodType accessModeType(AccessMode mode) {
        return ((Handle) this).typeOf(mode);
    }

    @Override
    public String toString() {
        return "VarHandle[varType=" + varType().getName() + ", coord=" + coordinateTypes() + "]";
    }
}
