// expect: unsupported
// why: in one schedule the block is read after it is freed, and a JVM may then do anything.
import java.lang.reflect.Field;
import sun.misc.Unsafe;

public class FreeRacesWithRead {
    static Unsafe unsafe() throws ReflectiveOperationException {
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        return (Unsafe) field.get(null);
    }

    public static void main(String[] args) throws Exception {
        Unsafe unsafe = unsafe();
        long block = unsafe.allocateMemory(8);
        Thread freer = new Thread(() -> unsafe.freeMemory(block));
        freer.start();
        unsafe.getLong(block);
        freer.join();
    }
}
