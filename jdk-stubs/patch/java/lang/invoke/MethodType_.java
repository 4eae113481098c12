package patch.java.lang.invoke;

import bogorvm.runtime.Reflect;
import java.lang.invoke.MethodType;
import java.util.Arrays;
import java.util.Objects;
import patch.sun.invoke.util.Wrapper_;

/** A type here has no form and no caches, so it never changes. */
public final class MethodType_ {
    private static final int ERASE = 0;
    private static final int WRAP = 1;
    private static final int UNWRAP = 2;

    Class<?> rtype;
    Class<?>[] ptypes;

    private MethodType_() { }

    public static native boolean canConvert(Class<?> from, Class<?> to);

    /** Gives how many of them take two slots. */
    static native int checkPtypes(Class<?>[] parameters);

    static native void checkSlotCount(int count);

    static MethodType makeImpl(Class<?> result, Class<?>[] parameters, boolean trusted) {
        Class<?>[] copy = parameters.clone();
        checkPtypes(copy);
        return Reflect.methodType(Objects.requireNonNull(result), copy);
    }

    public static MethodType genericMethodType(int count, boolean finalArray) {
        checkSlotCount(count);
        Class<?>[] parameters = new Class<?>[finalArray ? count + 1 : count];
        Arrays.fill(parameters, Object[].class);
        Arrays.fill(parameters, 0, count, Object.class);
        return makeImpl(Object.class, parameters, true);
    }

    int parameterSlotCount() {
        return ptypes.length + checkPtypes(ptypes);
    }

    public boolean hasPrimitives() {
        return wrap() != (Object) this;
    }

    public MethodType erase() {
        return map(ERASE);
    }

    public MethodType wrap() {
        return map(WRAP);
    }

    public MethodType unwrap() {
        return map(UNWRAP);
    }

    private MethodType map(int change) {
        Class<?>[] parameters = ptypes.clone();
        for (int i = 0; i < parameters.length; i++) {
            // No parameter can be void.
            parameters[i] = change == UNWRAP && ptypes[i] == Void.class ? Void.class : changed(ptypes[i], change);
        }
        return Reflect.methodType(changed(rtype, change), parameters);
    }

    private static Class<?> changed(Class<?> type, int change) {
        if (type.isPrimitive()) {
            return change == WRAP ? Wrapper_.asWrapperType(type) : type;
        }
        return change == ERASE ? Object.class : change == UNWRAP ? Wrapper_.asPrimitiveType(type) : type;
    }
}
