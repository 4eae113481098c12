package bogorvm.runtime;

import java.lang.reflect.Modifier;
import patch.java.lang.reflect.Field_;
import patch.jdk.internal.reflect.FieldAccessor_;

/** One use of a Field, after its access check. */
public final class FieldAccess implements FieldAccessor_ {
    private final Field_ field;
    private final boolean isStatic;

    public FieldAccess(Field_ field) {
        this.field = field;
        isStatic = Modifier.isStatic(field.modifiers);
        VM.initialise(field.clazz);
    }

    public Object get(Object holder) {
        checkHolder(holder);
        int kind = isStatic ? Reflect.GET_STATIC : Reflect.GET_FIELD;
        return Reflect.access(field.clazz, field.slot, kind, new Object[] {holder});
    }

    public void set(Object holder, Object value) throws IllegalAccessException {
        checkHolder(holder);
        if (Modifier.isFinal(field.modifiers) && (!field.override || field.trustedFinal)) {
            throw new IllegalAccessException(cannotSet(value));
        } else if (!Conversions.fits(value, field.type)) {
            throw new IllegalArgumentException(cannotSet(value));
        }
        Object converted = Conversions.convert(value, field.type);
        Object[] operands = isStatic ? new Object[] {converted} : new Object[] {holder, converted};
        Reflect.access(field.clazz, field.slot, isStatic ? Reflect.PUT_STATIC : Reflect.PUT_FIELD, operands);
    }

    private void checkHolder(Object holder) {
        if (!isStatic && !field.clazz.isAssignableFrom(holder.getClass())) {
            throw new IllegalArgumentException(cannotSet(holder));
        }
    }

    private String cannotSet(Object value) {
        String modifiers = (isStatic ? "static " : "") + (Modifier.isFinal(field.modifiers) ? "final " : "");
        return "Can not set " + modifiers + describe() + " to "
                + (value == null ? "null value" : value.getClass().getName());
    }

    private String describe() {
        return field.type.getName() + " field " + field.clazz.getName() + "." + field.name;
    }

    private Object getAs(Object holder, Class<?> type) {
        if (!Conversions.widens(field.type, type)) {
            throw new IllegalArgumentException("Can not get " + describe() + " as " + type);
        }
        return Conversions.convert(get(holder), type);
    }

    private void setAs(Object holder, Class<?> type, Object value) throws IllegalAccessException {
        if (!Conversions.widens(type, field.type)) {
            throw new IllegalArgumentException("Can not set " + describe() + " to (" + type + ")" + value);
        }
        set(holder, value);
    }

    public boolean getBoolean(Object holder) {
        return (boolean) getAs(holder, boolean.class);
    }

    public void setBoolean(Object holder, boolean value) throws IllegalAccessException {
        setAs(holder, boolean.class, value);
    }

    public byte getByte(Object holder) {
        return (byte) getAs(holder, byte.class);
    }

    public void setByte(Object holder, byte value) throws IllegalAccessException {
        setAs(holder, byte.class, value);
    }

    public char getChar(Object holder) {
        return (char) getAs(holder, char.class);
    }

    public void setChar(Object holder, char value) throws IllegalAccessException {
        setAs(holder, char.class, value);
    }

    public short getShort(Object holder) {
        return (short) getAs(holder, short.class);
    }

    public void setShort(Object holder, short value) throws IllegalAccessException {
        setAs(holder, short.class, value);
    }

    public int getInt(Object holder) {
        return (int) getAs(holder, int.class);
    }

    public void setInt(Object holder, int value) throws IllegalAccessException {
        setAs(holder, int.class, value);
    }

    public long getLong(Object holder) {
        return (long) getAs(holder, long.class);
    }

    public void setLong(Object holder, long value) throws IllegalAccessException {
        setAs(holder, long.class, value);
    }

    public float getFloat(Object holder) {
        return (float) getAs(holder, float.class);
    }

    public void setFloat(Object holder, float value) throws IllegalAccessException {
        setAs(holder, float.class, value);
    }

    public double getDouble(Object holder) {
        return (double) getAs(holder, double.class);
    }

    public void setDouble(Object holder, double value) throws IllegalAccessException {
        setAs(holder, double.class, value);
    }
}
