package bogorvm.runtime;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.lang.invoke.WrongMethodTypeException;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Collections;
import java.util.Objects;
import patch.java.lang.invoke.MethodHandle_;
import patch.java.lang.invoke.MethodType_;

/** Every MethodHandle: a type, and a function of boxed operands. It never changes, and caches nothing. */
public final class Adapter extends MethodHandle_ {
    /** Operands and result have exactly the handle's types, with null for void. Nobody writes to the array. */
    interface Body {
        Object call(Object[] operands) throws Throwable;
    }

    private static final int MAX_ARITY = 254;

    private Body body;
    /** Null unless this is a collector of variable arity. */
    private MethodHandle fixedArity;

    private Adapter() { }

    static MethodHandle of(MethodType type, Body body) {
        Adapter handle = VM.allocate(Adapter.class);
        handle.type = type;
        handle.body = body;
        return (MethodHandle) (Object) handle;
    }

    static Object call(MethodHandle handle, Object... operands) throws Throwable {
        return ((Adapter) (Object) handle).body.call(operands);
    }

    static Object invoke(MethodHandle handle, Object[] operands, MethodType type) throws Throwable {
        return call(handle.asType(type), operands);
    }

    static Object invokeExact(MethodHandle handle, Object[] operands, MethodType type) throws Throwable {
        if (handle.type() != type) {
            throw new WrongMethodTypeException("handle's method type " + handle.type() + " but found " + type);
        }
        return call(handle, operands);
    }

    static void require(boolean holds, String complaint) {
        if (!holds) {
            throw new IllegalArgumentException(complaint);
        }
    }

    /** A copy in which other values take the place of some. */
    static Object[] splice(Object[] operands, int position, int removed, Object... inserted) {
        Object[] spliced = new Object[operands.length - removed + inserted.length];
        System.arraycopy(operands, 0, spliced, 0, position);
        System.arraycopy(inserted, 0, spliced, position, inserted.length);
        System.arraycopy(operands, position + removed, spliced, position + inserted.length,
                operands.length - position - removed);
        return spliced;
    }

    /** Converts each operand and the result, as asType does or, if explicit, as explicitCastArguments does. */
    public static MethodHandle converted(MethodHandle target, MethodType type, boolean explicit) {
        MethodType own = target.type();
        int count = type.parameterCount();
        boolean converts = count == own.parameterCount()
                && (explicit || MethodType_.canConvert(own.returnType(), type.returnType()));
        for (int i = 0; converts && !explicit && i < count; i++) {
            converts = MethodType_.canConvert(type.parameterType(i), own.parameterType(i));
        }
        if (!converts) {
            throw new WrongMethodTypeException("cannot convert " + target + " to " + type);
        }
        return own == type ? target : of(type, given -> {
            Object[] operands = new Object[count];
            for (int i = 0; i < count; i++) {
                operands[i] = Conversions.adapt(given[i], type.parameterType(i), own.parameterType(i), explicit);
            }
            return Conversions.adapt(call(target, operands), own.returnType(), type.returnType(), explicit);
        });
    }

    private MethodHandle self() {
        return (MethodHandle) (Object) this;
    }

    public MethodHandle adapt(MethodType wanted) {
        int last = type.parameterCount() - 1;
        int count = wanted.parameterCount();
        if (wanted == type) {
            return self();
        } else if (fixedArity == null || count < last
                || count == last + 1 && type.lastParameterType().isAssignableFrom(wanted.lastParameterType())) {
            return converted(asFixedArity(), wanted, false);
        }
        return converted(asCollector(last, type.lastParameterType(), count - last), wanted, false);
    }

    public Object invokeWithArguments(Object... arguments) throws Throwable {
        Object[] operands = arguments == null
                ? new Object[0] : Arrays.copyOf(arguments, arguments.length, Object[].class);
        if (operands.length > MAX_ARITY) {
            throw Reflect.refuse("a method handle called with more than " + MAX_ARITY + " arguments has no model");
        }
        return invoke(self(), operands, MethodType.genericMethodType(operands.length));
    }

    public MethodHandle bindTo(Object receiver) {
        require(type.parameterCount() > 0 && !type.parameterType(0).isPrimitive(), "no leading reference parameter");
        return Combinators.insertArguments(self(), 0, new Object[] {receiver});
    }

    public MethodHandle asSpreader(int position, Class<?> arrayType, int length) {
        require(arrayType.isArray(), "not an array type");
        require(position >= 0 && length >= 0 && length <= type.parameterCount() - position,
                "bad spread position or length");
        MethodType others = type.dropParameterTypes(position, position + length);
        MethodHandle target =
                adapt(others.insertParameterTypes(position, Collections.nCopies(length, arrayType.getComponentType())));
        return of(others.insertParameterTypes(position, arrayType), operands -> {
            Object array = operands[position];
            if (array != null || length > 0) {
                require(Array.getLength(array) == length, "array is not of length " + length);
            }
            Object[] elements = new Object[length];
            for (int i = 0; i < length; i++) {
                elements[i] = Elements.get(array, i);
            }
            return call(target, splice(operands, position, 1, elements));
        });
    }

    public MethodHandle asCollector(int position, Class<?> arrayType, int length) {
        requireArrayAt(position, arrayType);
        require(length >= 0, "array length is not legal");
        Class<?> element = arrayType.getComponentType();
        MethodType others = type.dropParameterTypes(position, position + 1);
        return of(others.insertParameterTypes(position, Collections.nCopies(length, element)), operands -> {
            Object array = Array.newInstance(element, length);
            for (int i = 0; i < length; i++) {
                Elements.set(array, i, operands[position + i]);
            }
            return body.call(splice(operands, position, length, array));
        });
    }

    private void requireArrayAt(int position, Class<?> arrayType) {
        require(arrayType.isArray(), "not an array type");
        require(position >= 0 && position < type.parameterCount(), "bad collect position");
        require(type.parameterType(position).isAssignableFrom(arrayType), "array type not assignable to argument");
    }

    public MethodHandle asVarargsCollector(Class<?> arrayType) {
        int last = type.parameterCount() - 1;
        requireArrayAt(last, Objects.requireNonNull(arrayType));
        if (fixedArity != null && type.lastParameterType() == arrayType) {
            return self();
        }
        MethodHandle collector = of(type.changeParameterType(last, arrayType), body);
        ((Adapter) (Object) collector).fixedArity = collector.type() == type
                ? asFixedArity() : of(collector.type(), body);
        return collector;
    }

    public boolean isVarargsCollector() {
        return fixedArity != null;
    }

    public MethodHandle asFixedArity() {
        return fixedArity == null ? self() : fixedArity;
    }
}
