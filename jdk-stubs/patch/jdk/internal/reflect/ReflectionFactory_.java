package patch.jdk.internal.reflect;

import bogorvm.runtime.CallAccess;
import bogorvm.runtime.Reflect;
import patch.java.lang.reflect.Constructor_;

public final class ReflectionFactory_ {
    private ReflectionFactory_() { }

    public static native ReflectionFactory_ getReflectionFactory();

    /** A constructor that makes an object of the class, and runs a superclass's constructor on it. */
    Constructor_ generateConstructor(Class<?> type, Constructor_ inherited) {
        Constructor_ constructor = (Constructor_) Reflect.executable(inherited.clazz, inherited.slot);
        constructor.constructorAccessor = new CallAccess(inherited, type);
        constructor.override = true;
        return constructor;
    }
}
