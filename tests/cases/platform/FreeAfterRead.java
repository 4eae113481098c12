// expect: verified
import java.lang.reflect.Field;
import sun.misc.Unsafe;

public class FreeAfterRead {
    static Unsafe unsafe() throws ReflectiveOperationException {
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        return (Unsafe) field.get(null);
    }

    public static void main(String[] args) throws Exception {
        Unsafe unsafe = unsafe();
        long block = unsafe.allocateMemory(8);
        Thread freer = new Thread(() -> unsafe.freeMemory(block));
        unsafe.getLong(block);
        freer.start();
        unsafe.freeMemory(unsafe.allocateMemory(8));
        freer.join();
    }
}
