package patch.java.lang.reflect;

import bogorvm.runtime.CallAccess;
import java.lang.reflect.InvocationTargetException;
import patch.jdk.internal.reflect.ConstructorAccessor_;

public class Constructor_ extends AccessibleObject_ {
    public Class<?> clazz;
    public int slot;
    public Class<?>[] parameterTypes;
    public ConstructorAccessor_ constructorAccessor;

    private Constructor_() { }

    public native Object newInstanceWithCaller(Object[] arguments, boolean checks, Class<?> caller)
            throws InvocationTargetException;

    ConstructorAccessor_ acquireConstructorAccessor() {
        if (Enum.class.isAssignableFrom(clazz)) {
            throw new IllegalArgumentException("Cannot reflectively create enum objects");
        }
        return new CallAccess(this, clazz);
    }
}
