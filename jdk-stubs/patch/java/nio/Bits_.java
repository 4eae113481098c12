package patch.java.nio;

import patch.jdk.internal.misc.UnsafeConstants_;
import patch.jdk.internal.misc.VM_;

public final class Bits_ {
    public static VM_.BufferPool BUFFER_POOL;

    private Bits_() { }

    /** The JDK's version caches this without a lock, which would be a race between two first allocations. */
    static int pageSize() {
        return UnsafeConstants_.PAGE_SIZE;
    }
}
