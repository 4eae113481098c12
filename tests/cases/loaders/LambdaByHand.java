// expect: output
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.LambdaConversionException;
import java.lang.invoke.LambdaMetafactory;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.RandomAccess;
import java.util.function.Function;
import java.util.function.IntSupplier;

public class LambdaByHand {
    @SuppressWarnings("unchecked")
    public static void main(String[] args) throws Throwable {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        MethodHandle length = lookup.findVirtual(String.class, "length", methodType(int.class));
        MethodType erased = methodType(Object.class, Object.class);
        MethodHandle unbound = LambdaMetafactory.metafactory(lookup, "apply", methodType(Function.class), erased, length,
                methodType(Integer.class, String.class)).getTarget();
        Function<Object, Object> measure = (Function<Object, Object>) unbound.invokeExact();
        System.out.println(measure.apply("four") + " " + (measure == unbound.invoke()) + " " + measure.getClass().isHidden());
        try {
            measure.apply(4);
        } catch (ClassCastException expected) {
            System.out.println("not a string");
        }
        MethodType number = methodType(int.class);
        Object bound = LambdaMetafactory.altMetafactory(lookup, "getAsInt", methodType(IntSupplier.class, String.class), number,
                length, number, LambdaMetafactory.FLAG_MARKERS, 1, RandomAccess.class).getTarget().invoke("three");
        System.out.println(((IntSupplier) bound).getAsInt() + " " + (bound instanceof RandomAccess));
        for (Class<?> given : new Class<?>[] {Object.class, Thread.class}) {
            try {
                LambdaMetafactory.metafactory(lookup, "apply", methodType(Function.class), erased, length,
                        methodType(Integer.class, given));
            } catch (LambdaConversionException expected) {
                System.out.println("no length in " + given.getName());
            }
        }
    }
}
