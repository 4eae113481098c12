package patch.java.lang.reflect;

import bogorvm.runtime.CallAccess;
import patch.jdk.internal.reflect.MethodAccessor_;

public final class Method_ extends AccessibleObject_ {
    public Class<?> clazz;
    public int slot;
    public Class<?>[] parameterTypes;
    public int modifiers;

    private Method_() { }

    MethodAccessor_ acquireMethodAccessor() {
        return new CallAccess(this);
    }

    /** The VM finds a method's caller by looking past reflection's frames, so it need not be passed along. */
    boolean isCallerSensitive() {
        return false;
    }
}
