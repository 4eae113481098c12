package patch.jdk.internal.misc;

import bogorvm.runtime.MappedBuffers;
import java.util.List;
import patch.java.nio.Bits_;

public final class VM_ {
    private VM_() { }

    public static native void initLevel(int level);

    public static native Thread.State toThreadState(int status);

    /** The JDK's pools of mapped buffers belong to its channels on the host's files. */
    public static List<BufferPool> getBufferPools() {
        return List.of(
                Bits_.BUFFER_POOL, new MappedBuffers("mapped"), new MappedBuffers("mapped - 'non-volatile memory'"));
    }

    public interface BufferPool {
        String getName();

        long getCount();

        long getTotalCapacity();

        long getMemoryUsed();
    }
}
