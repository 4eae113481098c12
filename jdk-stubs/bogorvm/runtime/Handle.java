package bogorvm.runtime;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle.AccessMode;
import java.lang.reflect.Modifier;
import java.nio.ReadOnlyBufferException;
import java.util.List;
import patch.java.lang.invoke.MethodHandles_.Lookup;
import patch.java.lang.invoke.VarHandle_;

/** Every VarHandle. The VM interprets the access modes, and reads the fields below by position. */
public final class Handle extends VarHandle_ {
    private int kind;
    private Class<?> holder;
    private Class<?> type;
    private Class<?> declarer;
    private int position;
    private boolean readOnly;
    private boolean isExact;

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

    public static Handle ofField(Lookup lookup, Class<?> holder, String name, Class<?> type, boolean isStatic)
            throws NoSuchFieldException, IllegalAccessException {
        Handle handle = of(isStatic ? STATIC_FIELD : FIELD, holder, type);
        int flags = VM.findField(handle, holder, name, type);
        if (flags < 0) {
            throw Lookups.missingField(holder, name, type);
        } else if (Modifier.isStatic(flags) != isStatic) {
            throw new IllegalAccessException(holder.getName() + "." + name
                    + (isStatic ? " is not static" : " is static"));
        }
        handle.holder = Lookups.checkAccess(lookup, holder, handle.declarer, name, flags);
        handle.readOnly = Modifier.isFinal(flags);
        // Later releases wait for the first access.
        if (isStatic && VM.release() < 22) {
            VM.initialise(handle.declarer);
        }
        return handle;
    }

    public static Handle ofElements(Class<?> array) {
        if (!array.isArray()) {
            throw new IllegalArgumentException("not an array: " + array);
        }
        return of(ELEMENT, array, array.getComponentType());
    }

    /** The holder is byte[] or ByteBuffer. */
    public static Handle ofBytes(Class<?> holder, Class<?> view, boolean bigEndian) {
        Class<?> type = ofElements(view).type;
        if (!type.isPrimitive() || type == byte.class || type == boolean.class) {
            throw new UnsupportedOperationException();
        }
        return of(bigEndian ? BIG_ENDIAN_BYTES : LITTLE_ENDIAN_BYTES, holder, type);
    }

    @Override
    public Class<?> varType() {
        return type;
    }

    @Override
    public List<Class<?>> coordinateTypes() {
        return kind == STATIC_FIELD ? List.of() : kind == FIELD ? List.of(holder) : List.of(holder, int.class);
    }

    /** For a final field that the JDK has the JVM write. Call it before the handle is shared. */
    public Handle writable() {
        readOnly = false;
        return this;
    }

    public boolean supports(AccessMode mode) {
        return Reflect.supports(this, mode.methodName());
    }

    public MethodType typeOf(AccessMode mode) {
        String name = mode.methodName();
        MethodType read = MethodType.methodType(type, coordinateTypes());
        if (name.startsWith("set")) {
            return read.appendParameterTypes(type).changeReturnType(void.class);
        } else if (name.startsWith("get")) {
            return name.startsWith("getAnd") ? read.appendParameterTypes(type) : read;
        }
        return read.appendParameterTypes(type, type)
                .changeReturnType(name.startsWith("compareAndExchange") ? type : boolean.class);
    }

    public MethodHandle toMethodHandle(AccessMode mode) {
        return Lookups.variableInvoker(mode, typeOf(mode), false).bindTo(this);
    }

    public boolean hasInvokeExactBehavior() {
        return isExact;
    }

    public VarHandle_ withInvokeExactBehavior() {
        return withExactness(true);
    }

    public VarHandle_ withInvokeBehavior() {
        return withExactness(false);
    }

    private Handle withExactness(boolean exact) {
        if (exact == isExact) {
            return this;
        }
        Handle copy = of(kind, holder, type);
        copy.declarer = declarer;
        copy.position = position;
        copy.readOnly = readOnly;
        copy.isExact = exact;
        return copy;
    }

    /** The exception lacks the constructor that the VM uses for the ones it throws. */
    static void throwReadOnly() {
        throw new ReadOnlyBufferException();
    }
}
