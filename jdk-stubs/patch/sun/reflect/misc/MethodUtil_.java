package patch.sun.reflect.misc;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;

/** JMX and java.beans call methods through this. The JDK's version defines a trampoline in a class loader of its own. */
public final class MethodUtil_ {
    static { }

    private MethodUtil_() { }

    public static Object invoke(Method method, Object receiver, Object[] arguments)
            throws InvocationTargetException, IllegalAccessException {
        String owner = method.getDeclaringClass().getName();
        if (owner.equals("java.security.AccessController")
                || owner.equals("java.lang.reflect.Method")
                || owner.startsWith("java.lang.invoke.")) {
            throw new InvocationTargetException(new UnsupportedOperationException("invocation not supported"));
        }
        return method.invoke(receiver, arguments);
    }
}
