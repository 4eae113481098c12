// expect: output
// why: What a framework asks of a class: nesting, records, annotations, packages, default methods of proxies and stacks.
import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import java.util.stream.Collectors;

public class ClassStructure {
    @Retention(RetentionPolicy.RUNTIME) @Target({ ElementType.TYPE_USE, ElementType.RECORD_COMPONENT })
    @interface Range { long max() default 1L << 40; double step() default 0.5; float bias() default 1f; char unit() default 'm'; }

    record Point(@Range(unit = 'k') int x, List<@Range String> tags) { }
    sealed interface Shape permits Circle { }
    static final class Circle implements Shape { }
    enum Mode { PLAIN, FANCY { } }
    interface Greeter { String name(); default String greet(int times) { return ("hi " + name() + ";").repeat(times); } }
    interface Sized { long name(); }
    class Inner { Inner(String label) { } }

    static final ClassValue<String> SHORT = new ClassValue<>() {
        @Override protected String computeValue(Class<?> type) { System.out.println("computing"); return type.getSimpleName(); }
    };

    static String callers() {
        return StackWalker.getInstance().walk(frames -> frames.map(f -> f.getMethodName() + ":" + f.getLineNumber()).collect(Collectors.joining(" ")));
    }

    static class Logger {
        static Class<?> owner() { return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE).getCallerClass(); }
    }

    static void idle(CountDownLatch latch) {
        try { latch.await(); } catch (InterruptedException e) { throw new AssertionError(e); }
    }

    public static void main(String[] args) throws Exception {
        class Local { }
        Supplier<String> lambda = () -> "";
        for (Class<?> c : List.of(Local.class, new Object() { }.getClass(), Inner.class, Mode.FANCY.getClass(), Map.Entry[].class, int.class)) {
            System.out.println(c.getCanonicalName() + " " + c.getEnclosingClass() + " " + c.getDeclaringClass() + " " + c.getEnclosingMethod() + " " + c.getNestHost() + " " + c.isAnonymousClass() + " " + c.isMemberClass());
        }
        System.out.println(lambda.getClass().isSynthetic() + " " + lambda.getClass().getNestHost() + " " + lambda.getClass().getDeclaredMethods().length);
        System.out.println(ClassStructure.class.getDeclaredClasses().length + " " + Point.class.getNestMembers().length + " " + Arrays.toString(Shape.class.getPermittedSubclasses()));
        for (RecordComponent part : Point.class.getRecordComponents()) {
            Range range = part.getAnnotation(Range.class);
            System.out.println(part.getName() + " " + part.getGenericType() + " " + part.getAccessor().invoke(new Point(1, List.of("a"))) + " " + (range == null ? null : range.max() + " " + range.step() + " " + range.bias() + " " + range.unit()));
        }
        AnnotatedParameterizedType tags = (AnnotatedParameterizedType) Point.class.getDeclaredField("tags").getAnnotatedType();
        System.out.println(tags.getAnnotatedActualTypeArguments()[0].isAnnotationPresent(Range.class) + " " + Range.class.getMethod("step").getDefaultValue());
        System.out.println(Arrays.toString(Point.class.getDeclaredConstructors()[0].getParameters()) + " " + Inner.class.getDeclaredConstructors()[0].getParameterCount());
        System.out.println(Runnable.class.getAnnotation(FunctionalInterface.class) + " " + Map.class.getMethod("get", Object.class).toGenericString());
        System.out.println(String.class.getPackage() + " " + (List.class.getPackage() == Map.class.getPackage()) + " [" + Point.class.getPackage().getName() + "]");
        Field x = Point.class.getDeclaredField("x");
        x.setAccessible(true);
        try { x.setInt(new Point(1, null), 2); } catch (IllegalAccessException e) { System.out.println("records stay as they are"); }
        System.out.println(SHORT.get(Point.class) + SHORT.get(Point.class));

        ClassLoader loader = ClassStructure.class.getClassLoader();
        Greeter greeter = (Greeter) Proxy.newProxyInstance(loader, new Class<?>[] { Greeter.class },
            (proxy, method, values) -> method.isDefault() ? InvocationHandler.invokeDefault(proxy, method, values) : "ann");
        System.out.println(greeter.greet(2) + " " + greeter.getClass().getMethod("name").invoke(greeter) + " " + Arrays.toString(greeter.getClass().getInterfaces()));
        for (Class<?>[] bad : new Class<?>[][] { { String.class }, { Shape.class }, { Greeter.class, Greeter.class }, { Greeter.class, Sized.class } }) {
            try { Proxy.newProxyInstance(loader, bad, (p, m, v) -> null); } catch (IllegalArgumentException e) { System.out.println("refused"); }
        }

        System.out.println(callers() + " | " + ClassStructure.class.getDeclaredMethod("callers").invoke(null) + " | " + Logger.owner());
        CountDownLatch latch = new CountDownLatch(1);
        Thread idler = new Thread(() -> idle(latch));
        idler.start();
        while (idler.getState() != Thread.State.WAITING) Thread.yield();
        System.out.println(Arrays.stream(idler.getStackTrace()).anyMatch(frame -> frame.getMethodName().equals("idle")));
        latch.countDown();
        idler.join();
        System.out.println(idler.getStackTrace().length);
    }
}
