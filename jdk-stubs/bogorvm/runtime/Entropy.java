package bogorvm.runtime;

import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.UUID;

/** Stands in for the host's randomness. Each thread has its own series, so drawing is no scheduling point. */
public final class Entropy {
    private Entropy() { }

    public static byte[] fill(byte[] bytes) {
        long bits = 0;
        for (int i = 0; i < bytes.length; i++) {
            bits = i % Long.BYTES == 0 ? Library.draw() : bits >>> Byte.SIZE;
            bytes[i] = (byte) bits;
        }
        return bytes;
    }

    /** Version 4, in the IETF's variant. */
    static UUID uuid() {
        return new UUID(Library.draw() & ~0xF000L | 0x4000L, Library.draw() >>> 2 | Long.MIN_VALUE);
    }

    static void shuffle(List<?> list) {
        Collections.shuffle(list, new Random());
    }
}
