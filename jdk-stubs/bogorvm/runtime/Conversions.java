package bogorvm.runtime;

/** Conversions of boxed values, for reflection and method handles. */
public final class Conversions {
    private Conversions() { }

    /** Whether the first type is the second, or widens to it (JLS 5.1.2). False unless both are primitive. */
    static boolean widens(Class<?> from, Class<?> to) {
        return from == to ? from.isPrimitive() : rank(from) > 0 && rank(from) < rank(to) && to != char.class;
    }

    private static int rank(Class<?> type) {
        if (type == byte.class) {
            return 1;
        } else if (type == short.class || type == char.class) {
            return 2;
        }
        return type == int.class ? 3 : type == long.class ? 4 : type == float.class ? 5 : type == double.class ? 6 : 0;
    }

    /** The primitive type that a wrapper class holds. Any other class stays as it is. */
    static Class<?> unwrapped(Class<?> type) {
        if (type == Boolean.class) {
            return boolean.class;
        } else if (type == Byte.class) {
            return byte.class;
        } else if (type == Character.class) {
            return char.class;
        } else if (type == Short.class) {
            return short.class;
        } else if (type == Integer.class) {
            return int.class;
        } else if (type == Long.class) {
            return long.class;
        } else if (type == Float.class) {
            return float.class;
        } else if (type == Double.class) {
            return double.class;
        }
        return type;
    }

    /** Whether a variable of the type can take the value, after unboxing and widening. */
    static boolean fits(Object value, Class<?> type) {
        if (value == null) {
            return !type.isPrimitive();
        }
        return type.isPrimitive() ? widens(unwrapped(value.getClass()), type) : type.isInstance(value);
    }

    /** A Java cast between numbers, on boxed values. A reference type leaves the value as it is. */
    static Object convert(Object value, Class<?> type) {
        if (!type.isPrimitive() || unwrapped(value.getClass()) == type) {
            return value;
        }
        Number number = value instanceof Character letter ? Integer.valueOf(letter) : (Number) value;
        if (type == byte.class) {
            return number.byteValue();
        } else if (type == char.class) {
            return (char) number.intValue();
        } else if (type == short.class) {
            return number.shortValue();
        } else if (type == int.class) {
            return number.intValue();
        } else if (type == long.class) {
            return number.longValue();
        } else if (type == float.class) {
            return number.floatValue();
        }
        return number.doubleValue();
    }

    /** What a variable of the type starts with. */
    static Object zero(Class<?> type) {
        if (type == void.class || !type.isPrimitive()) {
            return null;
        }
        return type == boolean.class ? Boolean.FALSE : convert(0, type);
    }

    /** Converts as MethodHandle.asType does or, if explicit, as MethodHandles.explicitCastArguments does. */
    public static Object adapt(Object value, Class<?> from, Class<?> to, boolean explicit) {
        if (from == to) {
            return value;
        } else if (from == void.class || to == void.class || explicit && value == null) {
            return zero(to);
        } else if (!to.isPrimitive()) {
            return explicit && to.isInterface() && !from.isPrimitive() ? value : to.cast(value);
        }
        Class<?> held = unwrapped(value.getClass());
        if (explicit ? !held.isPrimitive() : !widens(held, to)) {
            throw new ClassCastException("Cannot cast " + value.getClass().getName() + " to " + to);
        }
        Object number = value instanceof Boolean truth ? Integer.valueOf(truth ? 1 : 0) : value;
        return to == boolean.class
                ? Boolean.valueOf(((byte) convert(number, byte.class) & 1) != 0) : convert(number, to);
    }
}
