import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.buffer.UnpooledByteBufAllocator;
import java.util.concurrent.atomic.AtomicInteger;

/** Two threads share a direct buffer, and each drops its reference. The writes stay apart, and one thread frees it. */
public class NettyBuffers {
    public static void main(String[] args) throws InterruptedException {
        ByteBufAllocator allocator =
                args[0].equals("pooled") ? PooledByteBufAllocator.DEFAULT : UnpooledByteBufAllocator.DEFAULT;
        ByteBuf buffer = allocator.directBuffer(16).retain();
        AtomicInteger frees = new AtomicInteger();

        Thread other = new Thread(() -> use(buffer, 0, frees));
        other.start();
        use(buffer, 8, frees);
        other.join();

        assert frees.get() == 1 && buffer.refCnt() == 0;
    }

    private static void use(ByteBuf buffer, int index, AtomicInteger frees) {
        buffer.setLong(index, index + 1);
        assert buffer.getLong(index) == index + 1;
        if (buffer.release()) {
            frees.incrementAndGet();
        }
    }
}
