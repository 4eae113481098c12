package patch.java.lang;

import bogorvm.runtime.Loaders;
import bogorvm.runtime.Reflect;
import bogorvm.runtime.Resources;
import bogorvm.runtime.VM;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Member;
import java.security.ProtectionDomain;
import patch.java.lang.reflect.Constructor_;
import patch.jdk.internal.loader.BootLoader_;
import patch.jdk.internal.reflect.ReflectionFactory_;
import patch.jdk.internal.reflect.Reflection_;

/** The JDK caches what reflection finds in the mirror, which would tell equal states apart. These versions do not. */
public final class Class_ {
    /** How its initialiser has failed. */
    public Object $failure;

    private Class_() { }

    public native boolean isEnum();

    public native String getName();

    public native ClassLoader getClassLoader();

    native Constructor_ getConstructor0(Class<?>[] parameters, int which) throws NoSuchMethodException;

    public Module getModule() {
        Class<?> type = (Class<?>) (Object) this;
        boolean isUnnamed = VM.isApplicationClass(type)
                && !(Reflect.isProxyClass(type) && type.getPackageName().equals(Module_.OF_PROXIES));
        if (!isUnnamed) {
            return Reflect.jdkModule(type);
        }
        return getClassLoader() == null ? BootLoader_.getUnnamedModule() : getClassLoader().getUnnamedModule();
    }

    ReflectionData reflectionData() {
        return VM.allocate(ReflectionData.class);
    }

    static ReflectionFactory_ getReflectionFactory() {
        return ReflectionFactory_.getReflectionFactory();
    }

    public Object newInstance() throws Throwable {
        Class<?> caller = Reflection_.getCallerClass();
        try {
            return getConstructor0(new Class<?>[0], Member.DECLARED).newInstanceWithCaller(null, true, caller);
        } catch (NoSuchMethodException absent) {
            throw new InstantiationException(getName()).initCause(absent);
        } catch (InvocationTargetException wrapper) {
            throw wrapper.getCause();
        }
    }

    Object[] getEnumConstantsShared() {
        return isEnum() ? VM.enumValues((Class<?>) (Object) this) : null;
    }

    static final class ReflectionData { }

    native ProtectionDomain getProtectionDomain$original();

    public ProtectionDomain getProtectionDomain() {
        Class<?> self = (Class<?>) (Object) this;
        if (Loaders.isDefined(self) || getClassLoader() == null) {
            ProtectionDomain given = Loaders.isDefined(self) ? Loaders.domainOf(self) : null;
            return given != null ? given : getProtectionDomain$original();
        }
        return Resources.domainOf(self);
    }
}
