package patch.sun.invoke.util;

public final class VerifyAccess_ {
    private VerifyAccess_() { }

    public static native boolean isMemberAccessible(
            Class<?> holder, Class<?> declarer, int modifiers, Class<?> caller, Class<?> previous, int modes);

    public static native boolean isSamePackage(Class<?> first, Class<?> second);
}
