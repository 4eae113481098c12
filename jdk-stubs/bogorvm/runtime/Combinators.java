package bogorvm.runtime;

import static bogorvm.runtime.Adapter.call;
import static bogorvm.runtime.Adapter.of;
import static bogorvm.runtime.Adapter.require;
import static bogorvm.runtime.Adapter.splice;
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;

/** The method handles that MethodHandles makes. */
public final class Combinators {
    private Combinators() { }

    public static MethodHandle arrayConstructor(Class<?> array) {
        Class<?> element = elementOf(array);
        return of(methodType(array, int.class), operands -> Array.newInstance(element, (int) operands[0]));
    }

    public static MethodHandle arrayLength(Class<?> array) {
        elementOf(array);
        return of(methodType(int.class, array), operands -> Array.getLength(operands[0]));
    }

    public static MethodHandle arrayElementGetter(Class<?> array) {
        return of(methodType(elementOf(array), array, int.class),
                operands -> Elements.get(operands[0], (int) operands[1]));
    }

    public static MethodHandle arrayElementSetter(Class<?> array) {
        return of(methodType(void.class, array, int.class, elementOf(array)), operands -> {
            if (operands[0] instanceof Object[] references) {
                references[(int) operands[1]] = operands[2];
            } else {
                Elements.set(operands[0], (int) operands[1], operands[2]);
            }
            return null;
        });
    }

    private static Class<?> elementOf(Class<?> array) {
        require(array.isArray(), "not an array: " + array);
        return array.getComponentType();
    }

    public static MethodHandle identity(Class<?> type) {
        return of(methodType(type, type), operands -> operands[0]);
    }

    public static MethodHandle constant(Class<?> type, Object value) {
        require(type != void.class, "void type");
        Object constant = Conversions.adapt(value, Object.class, type, false);
        return of(methodType(type), operands -> constant);
    }

    public static MethodHandle zero(Class<?> type) {
        return empty(methodType(type));
    }

    public static MethodHandle empty(MethodType type) {
        Object zero = Conversions.zero(type.returnType());
        return of(type, operands -> zero);
    }

    public static MethodHandle throwException(Class<?> result, Class<? extends Throwable> exception) {
        return of(methodType(result, exception.asSubclass(Throwable.class)), operands -> {
            throw (Throwable) operands[0];
        });
    }

    public static MethodHandle invoker(MethodType type) {
        return of(type.insertParameterTypes(0, MethodHandle.class),
                operands -> Adapter.invoke((MethodHandle) operands[0], splice(operands, 0, 1), type));
    }

    public static MethodHandle exactInvoker(MethodType type) {
        return of(type.insertParameterTypes(0, MethodHandle.class),
                operands -> Adapter.invokeExact((MethodHandle) operands[0], splice(operands, 0, 1), type));
    }

    public static MethodHandle spreadInvoker(MethodType type, int leading) {
        require(leading >= 0 && leading <= type.parameterCount(), "bad argument count");
        return invoker(type).asSpreader(Object[].class, type.parameterCount() - leading);
    }

    public static MethodHandle explicitCastArguments(MethodHandle target, MethodType type) {
        return Adapter.converted(target, type, true);
    }

    public static MethodHandle insertArguments(MethodHandle target, int position, Object[] values) {
        MethodType type = target.type();
        require(position >= 0 && position + values.length <= type.parameterCount(), "no argument type to insert");
        Object[] bound = new Object[values.length];
        for (int i = 0; i < bound.length; i++) {
            bound[i] = Conversions.adapt(values[i], Object.class, type.parameterType(position + i), false);
        }
        return of(type.dropParameterTypes(position, position + bound.length),
                operands -> call(target, splice(operands, position, 0, bound)));
    }

    public static MethodHandle dropArguments(MethodHandle target, int position, Class<?>[] types) {
        return dropArguments(target, position, Arrays.asList(types));
    }

    public static MethodHandle dropArguments(MethodHandle target, int position, List<Class<?>> types) {
        require(position >= 0 && position <= target.type().parameterCount(), "no argument type to remove");
        int count = types.size();
        return of(target.type().insertParameterTypes(position, types),
                operands -> call(target, splice(operands, position, count)));
    }

    public static MethodHandle dropReturn(MethodHandle target) {
        return Adapter.converted(target, target.type().changeReturnType(void.class), false);
    }

    public static MethodHandle permuteArguments(MethodHandle target, MethodType type, int[] order) {
        int[] sources = order.clone();
        MethodType own = target.type();
        require(own.returnType() == type.returnType(), "return types do not match");
        require(sources.length == own.parameterCount(),
                "old type parameter count and reorder array length do not match");
        for (int i = 0; i < sources.length; i++) {
            require(sources[i] >= 0 && sources[i] < type.parameterCount(), "index is out of bounds for new type");
            require(type.parameterType(sources[i]) == own.parameterType(i),
                    "parameter types do not match after reorder");
        }
        return of(type, given -> {
            Object[] operands = new Object[sources.length];
            for (int i = 0; i < sources.length; i++) {
                operands[i] = given[sources[i]];
            }
            return call(target, operands);
        });
    }

    public static MethodHandle filterArguments(MethodHandle target, int position, MethodHandle[] filters) {
        require(position + filters.length <= target.type().parameterCount(), "too many filters");
        MethodHandle filtered = target;
        // The outermost adapter runs first, and filters run from the left.
        for (int i = filters.length - 1; i >= 0; i--) {
            if (filters[i] != null) {
                MethodType type = filters[i].type();
                require(type.parameterCount() == 1 && type.returnType() != void.class,
                        "target and filter types do not match");
                filtered = collectArguments(filtered, position + i, filters[i]);
            }
        }
        return filtered;
    }

    public static MethodHandle collectArguments(MethodHandle target, int position, MethodHandle filter) {
        int count = filter.type().parameterCount();
        boolean gives = filter.type().returnType() != void.class;
        MethodType type = withoutResultOf(filter, target, position)
                .insertParameterTypes(position, filter.type().parameterArray());
        return of(type, operands -> {
            Object result = call(filter, Arrays.copyOfRange(operands, position, position + count));
            return call(target, gives ? splice(operands, position, count, result) : splice(operands, position, count));
        });
    }

    public static MethodHandle foldArguments(MethodHandle target, MethodHandle combiner) {
        return foldArguments(target, 0, combiner);
    }

    public static MethodHandle foldArguments(MethodHandle target, int position, MethodHandle combiner) {
        int count = combiner.type().parameterCount();
        boolean gives = combiner.type().returnType() != void.class;
        MethodType type = withoutResultOf(combiner, target, position);
        require(startsWith(type.dropParameterTypes(0, position), combiner.type()),
                "target and combiner types must match");
        return of(type, operands -> {
            Object result = call(combiner, Arrays.copyOfRange(operands, position, position + count));
            return call(target, gives ? splice(operands, position, 0, result) : operands);
        });
    }

    /** The target's type, less the parameter that takes the source's result, if it has one. */
    private static MethodType withoutResultOf(MethodHandle source, MethodHandle target, int position) {
        MethodType type = target.type();
        Class<?> result = source.type().returnType();
        int end = result == void.class ? position : position + 1;
        require(position >= 0 && end <= type.parameterCount(), "position is out of range for target");
        require(result == void.class || result == type.parameterType(position), "target and filter types do not match");
        return type.dropParameterTypes(position, end);
    }

    private static boolean startsWith(MethodType type, MethodType prefix) {
        int count = prefix.parameterCount();
        return count <= type.parameterCount() && type.parameterList().subList(0, count).equals(prefix.parameterList());
    }

    public static MethodHandle filterReturnValue(MethodHandle target, MethodHandle filter) {
        require(withoutResultOf(target, filter, 0).parameterCount() == 0, "target and filter types do not match");
        return collectArguments(filter, 0, target);
    }

    public static MethodHandle guardWithTest(MethodHandle test, MethodHandle target, MethodHandle fallback) {
        require(target.type() == fallback.type(), "target and fallback types must match");
        require(test.type().returnType() == boolean.class, "guard type is not a predicate");
        require(startsWith(target.type(), test.type()), "target and test types must match");
        int count = test.type().parameterCount();
        return of(target.type(),
                operands -> call((boolean) call(test, Arrays.copyOf(operands, count)) ? target : fallback, operands));
    }

    public static MethodHandle catchException(MethodHandle target, Class<? extends Throwable> caught,
            MethodHandle handler) {
        MethodType type = handler.type();
        int count = type.parameterCount();
        require(count > 0 && type.parameterType(0).isAssignableFrom(caught),
                "handler does not accept exception type " + caught);
        require(type.returnType() == target.type().returnType(), "target and handler return types must match");
        require(startsWith(target.type(), type.dropParameterTypes(0, 1)), "target and handler types must match");
        return of(target.type(), operands -> {
            try {
                return call(target, operands);
            } catch (Throwable thrown) {
                if (!caught.isInstance(thrown)) {
                    throw thrown;
                }
                return call(handler, Arrays.copyOf(splice(operands, 0, 0, thrown), count));
            }
        });
    }

    public static MethodHandle tryFinally(MethodHandle target, MethodHandle cleanup) {
        MethodType type = cleanup.type();
        Class<?> result = target.type().returnType();
        int leading = result == void.class ? 1 : 2;
        require(type.returnType() == result, "target and return types must match");
        require(type.parameterCount() >= leading && Throwable.class.isAssignableFrom(type.parameterType(0))
                && (leading == 1 || type.parameterType(1) == result)
                && startsWith(target.type(), type.dropParameterTypes(0, leading)),
                        "target and cleanup types must match");
        return of(target.type(), operands -> {
            Object[] outcome = {null, Conversions.zero(result)};
            try {
                outcome[1] = call(target, operands);
            } catch (Throwable thrown) {
                outcome[0] = type.parameterType(0).cast(thrown);
            }
            Object cleaned = call(cleanup,
                    Arrays.copyOf(splice(operands, 0, 0, Arrays.copyOf(outcome, leading)), type.parameterCount()));
            if (outcome[0] != null) {
                throw (Throwable) outcome[0];
            }
            return cleaned;
        });
    }
}
