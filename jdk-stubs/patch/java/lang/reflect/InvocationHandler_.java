package patch.java.lang.reflect;

import bogorvm.runtime.Proxies;
import java.lang.reflect.Method;
import patch.jdk.internal.reflect.Reflection_;

public interface InvocationHandler_ {
    static Object invokeDefault(Object proxy, Method method, Object[] arguments) throws Throwable {
        return Proxies.invokeDefault(proxy, method, arguments, Reflection_.getCallerClass());
    }
}
