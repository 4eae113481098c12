// expect: output
// why: Field updaters, Unsafe reached by reflection, and what the JDK's modules let a program see.
import java.lang.reflect.*;
import java.util.concurrent.atomic.*;

public class UpdatersAndModules {
    volatile int count;
    private volatile long stamp;
    volatile String owner;
    static int total = 7;

    public static void main(String[] args) throws Exception {
        UpdatersAndModules it = new UpdatersAndModules();
        Class<UpdatersAndModules> self = UpdatersAndModules.class;
        System.out.println(AtomicIntegerFieldUpdater.newUpdater(self, "count").addAndGet(it, 3));
        System.out.println(AtomicLongFieldUpdater.newUpdater(self, "stamp").decrementAndGet(it));
        System.out.println(AtomicReferenceFieldUpdater.newUpdater(self, String.class, "owner").compareAndSet(it, null, "me"));

        Class<?> type = Class.forName("sun.misc.Unsafe");
        Field only = type.getDeclaredField("theUnsafe");
        only.setAccessible(true);
        Object unsafe = only.get(null);
        Object offset = type.getMethod("objectFieldOffset", Field.class).invoke(unsafe, self.getDeclaredField("count"));
        System.out.println(type.getMethod("getAndAddInt", Object.class, long.class, int.class).invoke(unsafe, it, offset, 2) + " " + it.count);
        Field total = self.getDeclaredField("total");
        Object base = type.getMethod("staticFieldBase", Field.class).invoke(unsafe, total);
        offset = type.getMethod("staticFieldOffset", Field.class).invoke(unsafe, total);
        System.out.println(type.getMethod("getInt", Object.class, long.class).invoke(unsafe, base, offset));

        Module javaBase = String.class.getModule(), mine = self.getModule(), logging = java.util.logging.Level.class.getModule();
        System.out.println(javaBase + " " + logging + " " + type.getModule() + " " + mine.isNamed() + " " + (int[].class.getModule() == javaBase));
        System.out.println(javaBase.isExported("java.util") + " " + javaBase.isOpen("java.util", mine) + " " + javaBase.isExported("jdk.internal.misc", mine));
        System.out.println(logging.canRead(javaBase) + " " + javaBase.canRead(logging) + " " + mine.canRead(logging) + " " + javaBase.canRead(mine));
        System.out.println(javaBase.canUse(java.nio.charset.spi.CharsetProvider.class) + " " + javaBase.canUse(Runnable.class));
        System.out.println(logging.getDescriptor().exports() + " " + javaBase.getPackages().contains("sun.nio.ch"));
        try { String.class.getDeclaredField("value").setAccessible(true); } catch (InaccessibleObjectException e) { System.out.println("closed"); }
        System.out.println(Thread.State.valueOf("NEW"));
    }
}
