package bogorvm.runtime;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.Arrays;
import java.util.Objects;
import patch.java.lang.reflect.Method_;
import patch.java.lang.reflect.Proxy_;

/** Dynamic proxies. The VM writes their classes, whose methods all call dispatch. */
public final class Proxies {
    private Proxies() { }

    public static Class<?> classFor(ClassLoader loader, Class<?>[] given) {
        Class<?>[] interfaces = given.clone();
        String closedPackage = null;
        for (int i = 0; i < interfaces.length; i++) {
            Class<?> type = interfaces[i];
            require(type.isInterface(), type, " is not an interface");
            require(!type.isSealed(), type, " is a sealed interface");
            require(isVisible(type, loader), type, " referenced from a method is not visible from class loader");
            for (int j = 0; j < i; j++) {
                require(interfaces[j] != type, type, " is a repeated interface");
            }
            if (!Modifier.isPublic(type.getModifiers())) {
                require(closedPackage == null || closedPackage.equals(type.getPackageName()), type,
                        " is one of several non-public interfaces from different packages");
                require(type.getClassLoader() == loader, type, " is a non-public interface of another loader");
                closedPackage = type.getPackageName();
            }
        }
        return Reflect.proxyClass(interfaces, Loaders.numberOf(loader));
    }

    private static boolean isVisible(Class<?> type, ClassLoader loader) {
        try {
            return Class.forName(type.getName(), false, loader) == type;
        } catch (ClassNotFoundException absent) {
            return false;
        }
    }

    private static void require(boolean holds, Class<?> type, String complaint) {
        if (!holds) {
            throw new IllegalArgumentException(type.getName() + complaint);
        }
    }

    public static Object instance(ClassLoader loader, Class<?>[] interfaces, InvocationHandler handler) {
        Objects.requireNonNull(handler);
        Proxy_ proxy = (Proxy_) VM.allocate(classFor(loader, interfaces));
        proxy.h = handler;
        return proxy;
    }

    /** For the initialiser of a proxy class, which before Java 21 also initialises the classes that it looks up. */
    static Method[] methodsOf(Class<?> proxyClass) {
        Method[] methods = Reflect.proxiedMethods(proxyClass);
        for (int i = 0; i < methods.length && VM.release() < 21; i++) {
            VM.initialise(methods[i].getDeclaringClass());
            for (Class<?> parameter : ((Method_) (Object) methods[i]).parameterTypes) {
                if (!parameter.isPrimitive() && !parameter.isArray()) {
                    VM.initialise(parameter);
                }
            }
        }
        return methods;
    }

    static Object dispatch(Object proxy, Method[] methods, int index, Object[] arguments) throws Throwable {
        try {
            return ((Proxy_) proxy).h.invoke(proxy, methods[index], arguments.length == 0 ? null : arguments);
        } catch (RuntimeException | Error unchecked) {
            throw unchecked;
        } catch (Throwable checked) {
            for (Method method : methods) {
                if (isAlike(method, methods[index]) && !declares(method, checked)) {
                    throw new UndeclaredThrowableException(checked);
                }
            }
            throw checked;
        }
    }

    private static boolean isAlike(Method first, Method second) {
        return first.getName().equals(second.getName()) && first.getReturnType() == second.getReturnType()
                && Arrays.equals(first.getParameterTypes(), second.getParameterTypes());
    }

    private static boolean declares(Method method, Throwable thrown) {
        for (Class<?> declared : method.getExceptionTypes()) {
            if (declared.isInstance(thrown)) {
                return true;
            }
        }
        return false;
    }

    public static Object invokeDefault(Object proxy, Method method, Object[] arguments, Class<?> caller)
            throws Throwable {
        Class<?> declarer = method.getDeclaringClass();
        Adapter.require(Reflect.isProxyClass(proxy.getClass()), "'proxy' is not a proxy instance");
        Adapter.require(method.isDefault(), "not a default method");
        Method_ inside = (Method_) (Object) method;
        inside.checkAccess(caller, declarer, proxy.getClass(), inside.modifiers);
        boolean isInherited = false;
        for (Method each : Reflect.proxiedMethods(proxy.getClass())) {
            isInherited |= each.equals(method);
        }
        Adapter.require(isInherited, "the proxy's interfaces lack or override the method");
        return Reflect.access(declarer, inside.slot, Reflect.INVOKE_SPECIAL,
                new CallAccess(inside).operands(proxy, arguments));
    }
}
