package bogorvm.runtime;

import java.lang.reflect.Modifier;
import java.util.List;
import patch.java.lang.invoke.VarHandle_;

/** Every VarHandle. The VM interprets the access modes, and reads the fields below by position. */
public final class Handle extends VarHandle_ {
    private int kind;
    private Class<?> holder;
    private Class<?> type;
    private Class<?> declarer;
    private int position;
    private boolean readOnly;

    private static final int FIELD = 0;
    private static final int STATIC_FIELD = 1;
    private static final int ELEMENT = 2;
    private static final int LITTLE_ENDIAN_BYTES = 3;
    private static final int BIG_ENDIAN_BYTES = 4;

    private Handle() { }

    private static Handle of(int kind, Class<?> holder, Class<?> type) {
        Handle handle = VM.allocate(Handle.class);
        handle.kind = kind;
        handle.holder = holder;
        handle.type = type;
        return handle;
    }

    public static Handle ofField(Class<?> holder, String name, Class<?> type, boolean isStatic)
            throws NoSuchFieldException, IllegalAccessException {
        Handle handle = of(isStatic ? STATIC_FIELD : FIELD, holder, type);
        int flags = VM.findField(handle, holder, name, type);
        if (flags < 0) {
            throw new NoSuchFieldException("no such field: " + holder.getName() + "." + name + "/" + type.getName());
        } else if (Modifier.isStatic(flags) != isStatic) {
            throw new IllegalAccessException(holder.getName() + "." + name + (isStatic ? " is not static" : " is static"));
        }
        handle.readOnly = Modifier.isFinal(flags);
        return handle;
    }

    public static Handle ofElements(Class<?> array) {
        if (!array.isArray()) {
            throw new IllegalArgumentException("not an array: " + array);
        }
        return of(ELEMENT, array, array.getComponentType());
    }

    public static Handle ofBytes(Class<?> view, boolean bigEndian) {
        Class<?> type = ofElements(view).type;
        if (!type.isPrimitive() || type == byte.class || type == boolean.class) {
            throw new UnsupportedOperationException();
        }
        return of(bigEndian ? BIG_ENDIAN_BYTES : LITTLE_ENDIAN_BYTES, byte[].class, type);
    }

    @Override
    public Class<?> varType() {
        return type;
    }

    @Override
    public List<Class<?>> coordinateTypes() {
        return kind == STATIC_FIELD ? List.of() : kind == FIELD ? List.of(holder) : List.of(holder, int.class);
    }
}
