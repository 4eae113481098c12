package bogorvm.runtime;

import java.lang.invoke.CallSite;
import java.lang.invoke.ConstantCallSite;
import java.lang.invoke.LambdaConversionException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.WrongMethodTypeException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Direct calls of LambdaMetafactory. Those that {@code invokedynamic} makes are translated away before they run. */
public final class Lambdas {
    private Lambdas() { }

    /** A new object whose methods call the only operand. The arrays must be private to the caller. */
    private static native Object make(
            Class<?> caller, Class<?>[] interfaces, String name, String[] descriptors, Object[] target);

    /** The signatures are that of the interface's method, and then its bridges. */
    public static CallSite link(MethodHandles.Lookup lookup, String name, MethodType factory,
            List<MethodType> signatures, MethodHandle target, MethodType actual, List<Class<?>> markers)
            throws LambdaConversionException {
        if (!lookup.hasFullPrivilegeAccess()) {
            throw new LambdaConversionException("Invalid caller: " + lookup.lookupClass().getName());
        }
        Set<Class<?>> interfaces = new LinkedHashSet<>(List.of(factory.returnType()));
        interfaces.addAll(markers);
        for (Class<?> type : interfaces) {
            if (!type.isInterface()) {
                throw new LambdaConversionException(type.getName() + " is not an interface");
            }
        }
        Set<String> descriptors = new LinkedHashSet<>();
        for (MethodType signature : signatures) {
            if (!fits(actual, signature)) {
                throw new LambdaConversionException(actual + " does not implement " + signature);
            }
            descriptors.add(signature.toMethodDescriptorString());
        }
        MethodHandle whole = adapt(target, actual.insertParameterTypes(0, factory.parameterList()));
        Adapter.Body maker = captured -> {
            MethodHandle bound = MethodHandles.insertArguments(whole, 0, captured).asType(actual.generic());
            return make(lookup.lookupClass(), interfaces.toArray(new Class<?>[0]), name,
                    descriptors.toArray(new String[0]), new Object[] {bound});
        };
        if (factory.parameterCount() > 0) {
            return new ConstantCallSite(Adapter.of(factory, maker));
        }
        try {
            return new ConstantCallSite(MethodHandles.constant(factory.returnType(), maker.call(new Object[0])));
        } catch (Throwable failure) {
            throw new LambdaConversionException("the lambda's object could not be made", failure);
        }
    }

    private static boolean fits(MethodType actual, MethodType signature) {
        boolean fits = actual.parameterCount() == signature.parameterCount();
        for (int i = 0; fits && i < actual.parameterCount(); i++) {
            fits = signature.parameterType(i).isAssignableFrom(actual.parameterType(i));
        }
        return fits;
    }

    /** Unlike asType, the factory narrows no parameter and makes up no result. */
    private static MethodHandle adapt(MethodHandle target, MethodType type) throws LambdaConversionException {
        MethodType own = target.type();
        boolean fits = own.parameterCount() == type.parameterCount()
                && (own.returnType() != void.class || type.returnType() == void.class);
        for (int i = 0; fits && i < own.parameterCount(); i++) {
            Class<?> given = type.parameterType(i);
            Class<?> wanted = own.parameterType(i);
            fits = given.isPrimitive() || wanted.isPrimitive() || wanted.isAssignableFrom(given);
        }
        try {
            if (fits) {
                return target.asFixedArity().asType(type);
            }
        } catch (WrongMethodTypeException unfit) {
            // The same error as for any other mismatch follows.
        }
        throw new LambdaConversionException(target + " cannot be called as " + type);
    }

    static Object call(MethodHandle target, Object[] arguments) throws Throwable {
        return Adapter.call(target, arguments);
    }
}
