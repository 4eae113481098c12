// expect: assertion
// why: setting memory is not atomic, so the reader can see the first byte set and the last one not yet.
import java.lang.reflect.Field;
import sun.misc.Unsafe;

public class DirectFillTears {
    static Unsafe unsafe() throws ReflectiveOperationException {
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        return (Unsafe) field.get(null);
    }

    public static void main(String[] args) throws Exception {
        Unsafe unsafe = unsafe();
        long block = unsafe.allocateMemory(16);
        unsafe.setMemory(block, 16, (byte) 0);
        new Thread(() -> unsafe.setMemory(block, 16, (byte) 1)).start();
        assert unsafe.getByte(block) <= unsafe.getByte(block + 15); // <- here
    }
}
