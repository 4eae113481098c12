package patch.java.nio;

import patch.jdk.internal.misc.VM_;

public final class Bits_ {
    public static VM_.BufferPool BUFFER_POOL;

    private Bits_() { }
}
