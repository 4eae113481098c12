package patch.java.lang;

import java.util.Objects;

public final class Enum_ {
    private Enum_() { }

    /** A search, which is quicker than the directory that the JDK's version would have to build on each call. */
    public static Enum<?> valueOf(Class<?> type, String name) {
        Object[] constants = ((Class_) (Object) type).getEnumConstantsShared();
        if (constants == null) {
            throw new IllegalArgumentException(type.getName() + " is not an enum class");
        }
        Objects.requireNonNull(name, "Name is null");
        for (Object constant : constants) {
            if (((Enum<?>) constant).name().equals(name)) {
                return (Enum<?>) constant;
            }
        }
        throw new IllegalArgumentException("No enum constant " + type.getCanonicalName() + "." + name);
    }
}
