package patch.java.lang.invoke;

import bogorvm.runtime.Lambdas;
import bogorvm.runtime.VM;
import java.lang.invoke.CallSite;
import java.lang.invoke.LambdaConversionException;
import java.lang.invoke.LambdaMetafactory;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;

public final class LambdaMetafactory_ {
    static { }

    private LambdaMetafactory_() { }

    public static CallSite metafactory(MethodHandles.Lookup caller, String name, MethodType factory,
            MethodType signature, MethodHandle target, MethodType actual) throws LambdaConversionException {
        return Lambdas.link(caller, name, factory, List.of(signature), target, actual, List.of());
    }

    public static CallSite altMetafactory(MethodHandles.Lookup caller, String name, MethodType factory, Object... rest)
            throws LambdaConversionException {
        Iterator<Object> next = Arrays.asList(rest).iterator();
        List<MethodType> signatures = new ArrayList<>(List.of(take(next, MethodType.class)));
        MethodHandle target = take(next, MethodHandle.class);
        MethodType actual = take(next, MethodType.class);
        int flags = take(next, Integer.class);
        if ((flags & LambdaMetafactory.FLAG_SERIALIZABLE) != 0) {
            throw VM.refuse("a serializable lambda from a direct call of LambdaMetafactory has no model");
        }
        List<Class<?>> markers = new ArrayList<>();
        for (int left = (flags & LambdaMetafactory.FLAG_MARKERS) == 0 ? 0 : take(next, Integer.class); left > 0; left--) {
            markers.add(take(next, Class.class));
        }
        for (int left = (flags & LambdaMetafactory.FLAG_BRIDGES) == 0 ? 0 : take(next, Integer.class); left > 0; left--) {
            signatures.add(take(next, MethodType.class));
        }
        return Lambdas.link(caller, name, factory, signatures, target, actual, markers);
    }

    private static <T> T take(Iterator<Object> arguments, Class<T> type) {
        Object argument = arguments.hasNext() ? arguments.next() : null;
        if (!type.isInstance(argument)) {
            throw new IllegalArgumentException("an argument is missing, or is no " + type.getSimpleName());
        }
        return type.cast(argument);
    }
}
