package patch.jdk.internal.misc;

import bogorvm.runtime.Library;
import java.util.List;
import patch.java.nio.Bits_;

public final class VM_ {
    private VM_() { }

    public static native void initLevel(int level);

    public static native Thread.State toThreadState(int status);

    /** The JDK's other pools belong to its channels on the host's files. */
    public static List<BufferPool> getBufferPools() {
        Library.assume("the JVM has a pool of direct buffers, and none of mapped ones");
        return List.of(Bits_.BUFFER_POOL);
    }

    public interface BufferPool { }
}
