package patch.java.lang.reflect;

import bogorvm.runtime.Proxies;
import bogorvm.runtime.Reflect;
import java.lang.reflect.InvocationHandler;

public class Proxy_ {
    // The JDK's initialiser makes caches for its own generator.
    static { }

    public InvocationHandler h;

    private Proxy_() { }

    public static Object newProxyInstance(ClassLoader loader, Class<?>[] interfaces, InvocationHandler handler) {
        return Proxies.instance(loader, interfaces, handler);
    }

    public static Class<?> getProxyClass(ClassLoader loader, Class<?>[] interfaces) {
        return Proxies.classFor(loader, interfaces);
    }

    public static boolean isProxyClass(Class<?> type) {
        return Reflect.isProxyClass(type);
    }
}
