// expect: assertion
// why: A handle from the JDK's own lookup is scheduled like any other, so both threads can read 0.
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Field;

public class TrustedLookup {
    static class Counter {
        private int count;
    }

    public static void main(String[] args) throws Exception {
        Class<?> type = Class.forName("sun.misc.Unsafe");
        Field single = type.getDeclaredField("theUnsafe");
        single.setAccessible(true);
        Object unsafe = single.get(null);
        Field field = MethodHandles.Lookup.class.getDeclaredField("IMPL_LOOKUP");
        Object base = type.getMethod("staticFieldBase", Field.class).invoke(unsafe, field);
        Object offset = type.getMethod("staticFieldOffset", Field.class).invoke(unsafe, field);
        Object lookup = type.getMethod("getObject", Object.class, long.class).invoke(unsafe, base, offset);
        VarHandle count = ((MethodHandles.Lookup) lookup).findVarHandle(Counter.class, "count", int.class);

        Counter counter = new Counter();
        Runnable add = () -> count.setVolatile(counter, (int) count.getVolatile(counter) + 1);
        Thread other = new Thread(add);
        other.start();
        add.run();
        other.join();
        assert counter.count == 2; // <- here
    }
}
