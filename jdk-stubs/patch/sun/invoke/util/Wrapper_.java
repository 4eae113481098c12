package patch.sun.invoke.util;

public final class Wrapper_ {
    private Wrapper_() { }

    public static native Class<?> asWrapperType(Class<?> type);

    public static native Class<?> asPrimitiveType(Class<?> type);
}
