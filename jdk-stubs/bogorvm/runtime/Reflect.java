package bogorvm.runtime;

import java.lang.invoke.MethodType;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;

/** The checker's own operations for reflection. A slot is a member's position among its class's fields or methods. */
public final class Reflect {
    // The reference kinds of JVMS 5.4.3.5.
    public static final int GET_FIELD = 1;
    public static final int GET_STATIC = 2;
    public static final int PUT_FIELD = 3;
    public static final int PUT_STATIC = 4;
    public static final int INVOKE_VIRTUAL = 5;
    public static final int INVOKE_STATIC = 6;
    public static final int INVOKE_SPECIAL = 7;
    public static final int NEW_INVOKE_SPECIAL = 8;
    public static final int INVOKE_INTERFACE = 9;

    private Reflect() { }

    /** Uses a member as the instruction of that kind would. Primitives are boxed, and of exactly the right types. */
    static native Object access(Class<?> declarer, int slot, int kind, Object[] operands);

    /** A new Method or Constructor. */
    public static native Member executable(Class<?> declarer, int slot);

    /** The Method or Constructor that an instruction with these names would use, or null. */
    static native Executable resolveMethod(Class<?> holder, String name, String descriptor);

    static native Field resolveField(Class<?> holder, String name, Class<?> type);

    static native boolean isCallerSensitive(Class<?> declarer, int slot);

    /** Calls an access mode of the VarHandle that is the first operand, as a call with that descriptor would. */
    static native Object accessVariable(String mode, String descriptor, Object[] operands);

    static native boolean supports(Handle handle, String mode);

    /** Each type has one lasting object, so there is no table in the state. The array must be private to the caller. */
    public static native MethodType methodType(Class<?> result, Class<?>[] parameters);

    static native MethodType describedType(String descriptor);

    /** The array must be private to the caller. */
    static native Class<?> proxyClass(Class<?>[] interfaces, int loader);

    public static native boolean isProxyClass(Class<?> type);

    /** The methods that a proxy class stands in for. Several may have one signature. */
    static native Method[] proxiedMethods(Class<?> proxyClass);

    /** For each of the caller's frames: a StackTraceElement, the class, the descriptor, and the offset in an int[]. */
    static native Object[] frames();

    /** Null unless the thread is alive. */
    static native StackTraceElement[] stackOf(Thread thread);

    public static native Module jdkModule(Class<?> type);

    /** The other module's name is null if it has none. */
    public static native boolean exports(String module, String packageName, String other, boolean open);

    public static native boolean reads(String module, String other);

    public static native boolean uses(String module, Class<?> service);

    /** The module's module-info.class. */
    public static native byte[] moduleInfo(String module);

    /** Ends the check as unsupported. The result is only there to be thrown. */
    public static native Error refuse(String reason);
}
