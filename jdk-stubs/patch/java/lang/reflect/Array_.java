package patch.java.lang.reflect;

import bogorvm.runtime.Elements;

public final class Array_ {
    private Array_() { }

    public static Object get(Object array, int index) {
        return Elements.get(array, index);
    }

    public static void set(Object array, int index, Object value) {
        Elements.set(array, index, value);
    }

    public static boolean getBoolean(Object array, int index) {
        return (boolean) Elements.getAs(array, index, boolean.class);
    }

    public static void setBoolean(Object array, int index, boolean value) {
        Elements.setAs(array, index, boolean.class, value);
    }

    public static byte getByte(Object array, int index) {
        return (byte) Elements.getAs(array, index, byte.class);
    }

    public static void setByte(Object array, int index, byte value) {
        Elements.setAs(array, index, byte.class, value);
    }

    public static char getChar(Object array, int index) {
        return (char) Elements.getAs(array, index, char.class);
    }

    public static void setChar(Object array, int index, char value) {
        Elements.setAs(array, index, char.class, value);
    }

    public static short getShort(Object array, int index) {
        return (short) Elements.getAs(array, index, short.class);
    }

    public static void setShort(Object array, int index, short value) {
        Elements.setAs(array, index, short.class, value);
    }

    public static int getInt(Object array, int index) {
        return (int) Elements.getAs(array, index, int.class);
    }

    public static void setInt(Object array, int index, int value) {
        Elements.setAs(array, index, int.class, value);
    }

    public static long getLong(Object array, int index) {
        return (long) Elements.getAs(array, index, long.class);
    }

    public static void setLong(Object array, int index, long value) {
        Elements.setAs(array, index, long.class, value);
    }

    public static float getFloat(Object array, int index) {
        return (float) Elements.getAs(array, index, float.class);
    }

    public static void setFloat(Object array, int index, float value) {
        Elements.setAs(array, index, float.class, value);
    }

    public static double getDouble(Object array, int index) {
        return (double) Elements.getAs(array, index, double.class);
    }

    public static void setDouble(Object array, int index, double value) {
        Elements.setAs(array, index, double.class, value);
    }
}
