package bogorvm.runtime;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import patch.java.lang.reflect.Constructor_;
import patch.java.lang.reflect.Method_;
import patch.jdk.internal.reflect.ConstructorAccessor_;
import patch.jdk.internal.reflect.MethodAccessor_;

/** Calls a Method or a Constructor, after its access check. */
public final class CallAccess implements MethodAccessor_, ConstructorAccessor_ {
    private final Class<?> declarer;
    private final int slot;
    private final Class<?>[] parameters;
    private final boolean isStatic;
    /** The class of a constructor's object. Serialization runs a superclass's constructor on it. */
    private final Class<?> made;

    public CallAccess(Method_ method) {
        declarer = method.clazz;
        slot = method.slot;
        parameters = method.parameterTypes;
        isStatic = Modifier.isStatic(method.modifiers);
        made = null;
    }

    public CallAccess(Constructor_ constructor, Class<?> made) {
        declarer = constructor.clazz;
        slot = constructor.slot;
        parameters = constructor.parameterTypes;
        isStatic = false;
        this.made = made;
    }

    public Object invoke(Object receiver, Object[] arguments) throws InvocationTargetException {
        // Unlike an instruction, reflection initialises the class of an instance method too, or waits for that.
        VM.initialise(declarer);
        if (!isStatic && !declarer.isAssignableFrom(receiver.getClass())) {
            throw new IllegalArgumentException("object is not an instance of declaring class");
        }
        return call(isStatic ? Reflect.INVOKE_STATIC : Reflect.INVOKE_VIRTUAL, operands(receiver, arguments));
    }

    public Object newInstance(Object[] arguments) throws InvocationTargetException {
        Object object = VM.allocate(made);
        call(Reflect.INVOKE_SPECIAL, operands(object, arguments));
        return object;
    }

    Object[] operands(Object receiver, Object[] arguments) {
        int count = arguments == null ? 0 : arguments.length;
        if (count != parameters.length) {
            throw new IllegalArgumentException("wrong number of arguments: " + count + " expected: "
                    + parameters.length);
        }
        int first = isStatic ? 0 : 1;
        Object[] operands = new Object[first + count];
        if (!isStatic) {
            operands[0] = receiver;
        }
        for (int i = 0; i < count; i++) {
            Object argument = arguments[i];
            if (argument == null && parameters[i].isPrimitive()) {
                // From Java 18 reflection runs on method handles, which fail as they unbox the argument.
                throw VM.release() < 18
                        ? new IllegalArgumentException() : new IllegalArgumentException(new NullPointerException());
            } else if (!Conversions.fits(argument, parameters[i])) {
                throw new IllegalArgumentException("argument type mismatch");
            }
            operands[first + i] = Conversions.convert(argument, parameters[i]);
        }
        return operands;
    }

    private Object call(int kind, Object[] operands) throws InvocationTargetException {
        try {
            return Reflect.access(declarer, slot, kind, operands);
        } catch (Throwable thrown) {
            throw new InvocationTargetException(thrown);
        }
    }
}
