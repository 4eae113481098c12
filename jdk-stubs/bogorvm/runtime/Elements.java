package bogorvm.runtime;

/** The elements of an array whose type is known only at run time. */
public final class Elements {
    private Elements() { }

    public static Object get(Object array, int index) {
        Class<?> type = componentOf(array);
        if (type == boolean.class) {
            return ((boolean[]) array)[index];
        } else if (type == byte.class) {
            return ((byte[]) array)[index];
        } else if (type == char.class) {
            return ((char[]) array)[index];
        } else if (type == short.class) {
            return ((short[]) array)[index];
        } else if (type == int.class) {
            return ((int[]) array)[index];
        } else if (type == long.class) {
            return ((long[]) array)[index];
        } else if (type == float.class) {
            return ((float[]) array)[index];
        } else if (type == double.class) {
            return ((double[]) array)[index];
        }
        return ((Object[]) array)[index];
    }

    public static void set(Object array, int index, Object given) {
        Class<?> type = componentOf(array);
        if (!Conversions.fits(given, type)) {
            throw new IllegalArgumentException(type.isPrimitive()
                    ? "argument type mismatch" : "array element type mismatch");
        }
        Object value = Conversions.convert(given, type);
        if (type == boolean.class) {
            ((boolean[]) array)[index] = (boolean) value;
        } else if (type == byte.class) {
            ((byte[]) array)[index] = (byte) value;
        } else if (type == char.class) {
            ((char[]) array)[index] = (char) value;
        } else if (type == short.class) {
            ((short[]) array)[index] = (short) value;
        } else if (type == int.class) {
            ((int[]) array)[index] = (int) value;
        } else if (type == long.class) {
            ((long[]) array)[index] = (long) value;
        } else if (type == float.class) {
            ((float[]) array)[index] = (float) value;
        } else if (type == double.class) {
            ((double[]) array)[index] = (double) value;
        } else {
            ((Object[]) array)[index] = value;
        }
    }

    public static Object getAs(Object array, int index, Class<?> type) {
        requireWidening(componentOf(array), type);
        return Conversions.convert(get(array, index), type);
    }

    public static void setAs(Object array, int index, Class<?> type, Object value) {
        requireWidening(type, componentOf(array));
        set(array, index, value);
    }

    private static void requireWidening(Class<?> from, Class<?> to) {
        if (!Conversions.widens(from, to)) {
            throw new IllegalArgumentException("argument type mismatch");
        }
    }

    private static Class<?> componentOf(Object array) {
        Class<?> type = array.getClass().getComponentType();
        if (type == null) {
            throw new IllegalArgumentException("Argument is not an array");
        }
        return type;
    }
}
