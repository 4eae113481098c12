package bogorvm;

import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Predicate;

/** A method's name with its arguments. */
final class Operation {
    /** Each type can be widened to those after it. */
    private static final List<Class<?>> NUMBERS =
            Arrays.asList(byte.class, short.class, int.class, long.class, float.class, double.class);
    private static final List<Class<?>> BOXES =
            Arrays.asList(Byte.class, Short.class, Integer.class, Long.class, Float.class, Double.class);
    private static final Object NOTHING = new Described("void", null);
    private static final Object ITSELF = new Described("this", null);

    Predicate<Object> guard;
    String role;
    private final String name;
    private final Object[] arguments;

    Operation(String name, Object[] arguments) {
        this.name = name;
        this.arguments = arguments;
    }

    /** Of several methods that fit, the one with the most specific parameters, where primitives come first as for literals. */
    Method methodOf(Class<?> type) {
        Method best = null;
        for (Method method : callableMethods(type)) {
            if (fits(method) && (best == null || isMoreSpecific(method, best))) {
                best = method;
            }
        }
        if (best == null) {
            throw new IllegalArgumentException(type.getName() + " has no method that can be called as " + this);
        }
        if (!isPublic(best)) {
            best.setAccessible(true);
        }
        return best;
    }

    /** Gives something that equals what any call with the same outcome gives. */
    Object call(Method method, Object target) {
        try {
            boolean isVoid = method.getReturnType() == void.class;
            Object result = method.invoke(target, arguments);
            if (isVoid || result == target) {
                return isVoid ? NOTHING : ITSELF;
            }
            return result != null && result.getClass().isArray() ? new Described(null, copyOf(result)) : result;
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof Error) {
                throw (Error) e.getCause();
            }
            return new Described("throws " + e.getCause().getClass().getName(), null);
        } catch (IllegalAccessException e) {
            throw new IllegalArgumentException("cannot call " + method, e);
        }
    }

    static boolean isThrow(Object result) {
        return result instanceof Described && result.toString().startsWith("throws ");
    }

    /** Tells whether a call has changed its arguments. Strings are left out, since they note their hash codes. */
    String stateOfArguments() {
        StringBuilder state = new StringBuilder();
        for (Object argument : arguments) {
            state.append(argument == null || argument instanceof String ? "" : History.digest(argument));
        }
        return state.toString();
    }

    boolean hasArgument(Object value) {
        for (Object argument : arguments) {
            if (argument == value) {
                return true;
            }
        }
        return false;
    }

    /** The object may go on to change an array that it has returned. */
    private static Object copyOf(Object value) {
        if (value == null || !value.getClass().isArray()) {
            return value;
        }
        Object copy = Array.newInstance(value.getClass().getComponentType(), Array.getLength(value));
        for (int i = 0; i < Array.getLength(value); i++) {
            Array.set(copy, i, copyOf(Array.get(value, i)));
        }
        return copy;
    }

    static String describe(Object value) {
        if (value instanceof String) {
            return "\"" + value + "\"";
        } else if (value != null && value.getClass().isSynthetic()) {
            return "...";
        }
        String listed = Arrays.deepToString(new Object[] {value});
        return listed.substring(1, listed.length() - 1);
    }

    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(", ", name + "(", ")");
        for (Object argument : arguments) {
            text.add(describe(argument));
        }
        return text.toString();
    }

    /** A class that the JDK hides can be called only through its public supertypes. */
    private List<Method> callableMethods(Class<?> type) {
        List<Method> found = new ArrayList<>();
        for (Method method : type.getDeclaredMethods()) {
            if (method.getName().equals(name) && (isPublic(method) || type.getClassLoader() != null)) {
                found.add(method);
            }
        }
        if (type.getSuperclass() != null) {
            found.addAll(callableMethods(type.getSuperclass()));
        }
        for (Class<?> implemented : type.getInterfaces()) {
            found.addAll(callableMethods(implemented));
        }
        return found;
    }

    private static boolean isPublic(Method method) {
        return Modifier.isPublic(method.getModifiers() & method.getDeclaringClass().getModifiers());
    }

    private boolean fits(Method method) {
        Class<?>[] parameters = method.getParameterTypes();
        boolean fits = parameters.length == arguments.length && !Modifier.isStatic(method.getModifiers());
        for (int i = 0; fits && i < parameters.length; i++) {
            fits = accepts(parameters[i], arguments[i]);
        }
        return fits;
    }

    private static boolean accepts(Class<?> parameter, Object argument) {
        if (argument == null || !parameter.isPrimitive()) {
            return argument == null ? !parameter.isPrimitive() : parameter.isInstance(argument);
        }
        int box = BOXES.indexOf(argument.getClass());
        return box >= 0 ? NUMBERS.indexOf(parameter) >= box
                : argument instanceof Boolean ? parameter == boolean.class
                : argument instanceof Character && parameter == char.class;
    }

    private static boolean isMoreSpecific(Method method, Method other) {
        Class<?>[] own = method.getParameterTypes();
        Class<?>[] others = other.getParameterTypes();
        for (int i = 0; i < own.length; i++) {
            boolean isNarrower = own[i].isPrimitive() && (!others[i].isPrimitive() || NUMBERS.indexOf(own[i]) < NUMBERS.indexOf(others[i]));
            if (!isNarrower && !others[i].isAssignableFrom(own[i])) {
                return false;
            }
        }
        return !Arrays.equals(own, others);
    }

    /** An outcome that has no {@code equals} of its own: some words, or an array. */
    private static final class Described {
        private final String text;
        private final Object array;

        Described(String text, Object array) {
            this.text = text;
            this.array = array;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Described && Objects.equals(text, ((Described) other).text)
                    && Objects.deepEquals(array, ((Described) other).array);
        }

        @Override
        public int hashCode() {
            return Objects.hashCode(text);
        }

        @Override
        public String toString() {
            return text == null ? describe(array) : text;
        }
    }
}
