// expect: verified
// why: the buffer is garbage, so after the collection its cleaner gives the memory back and the loop ends.
// flags: --livelocks
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;

public class CollectionFreesBuffer {
    public static void main(String[] args) {
        BufferPoolMXBean direct = ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
                .filter(pool -> pool.getName().equals("direct")).findAny().orElseThrow();
        ByteBuffer.allocateDirect(100);
        assert direct.getTotalCapacity() == 100;
        System.gc();
        while (direct.getTotalCapacity() != 0) {
            Thread.onSpinWait();
        }
    }
}
