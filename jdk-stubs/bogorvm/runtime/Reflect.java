package bogorvm.runtime;

import java.lang.reflect.Member;

/** The checker's own operations for reflection. A slot is a member's position among its class's fields or methods. */
public final class Reflect {
    // The reference kinds of JVMS 5.4.3.5.
    static final int GET_FIELD = 1;
    static final int GET_STATIC = 2;
    static final int PUT_FIELD = 3;
    static final int PUT_STATIC = 4;
    static final int INVOKE_VIRTUAL = 5;
    static final int INVOKE_STATIC = 6;
    static final int INVOKE_SPECIAL = 7;
    static final int NEW_INVOKE_SPECIAL = 8;

    private Reflect() { }

    /** Uses a member as the instruction of that kind would. Primitives are boxed, and of exactly the right types. */
    static native Object access(Class<?> declarer, int slot, int kind, Object[] operands);

    /** A new Method or Constructor. */
    public static native Member executable(Class<?> declarer, int slot);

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
