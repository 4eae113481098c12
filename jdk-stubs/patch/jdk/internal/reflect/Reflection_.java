package patch.jdk.internal.reflect;

public final class Reflection_ {
    private Reflection_() { }

    public static native Class<?> getCallerClass();

    public static native boolean verifyMemberAccess(Class<?> caller, Class<?> declarer, Class<?> target, int modifiers);
}
