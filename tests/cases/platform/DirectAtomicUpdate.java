// expect: verified
// assumes: direct memory never runs out
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

public class DirectAtomicUpdate {
    static final VarHandle INTS = MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);

    public static void main(String[] args) throws Exception {
        ByteBuffer counter = ByteBuffer.allocateDirect(4);
        Runnable add = () -> INTS.getAndAdd(counter, 0, 1);
        Thread other = new Thread(add);
        other.start();
        add.run();
        other.join();
        assert counter.getInt(0) == 2;
    }
}
