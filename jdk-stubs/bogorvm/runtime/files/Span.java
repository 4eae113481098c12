package bogorvm.runtime.files;

import patch.jdk.internal.misc.Unsafe_;

/** Bytes of the program's that zlib reads or writes, in an array or in direct memory. */
public final class Span {
    final int length;
    private final byte[] array;
    /** Without an array, it is an address. */
    private final long offset;

    public Span(byte[] array, long offset, int length) {
        this.array = array;
        this.offset = offset;
        this.length = length;
    }

    /** A private copy of the bytes at an address. */
    public static byte[] at(long address, int length) {
        return new Span(null, address, length).get(0, length);
    }

    /** A private copy. */
    byte[] get(int at, int count) {
        if (array != null) {
            return Zlib.copy(array, (int) offset + at, count);
        }
        byte[] bytes = new byte[count];
        Unsafe_ unsafe = Unsafe_.getUnsafe();
        unsafe.copyMemory(null, offset + at, bytes, unsafe.arrayBaseOffset0(byte[].class), count);
        return bytes;
    }

    void put(int at, byte[] bytes) {
        if (array != null) {
            System.arraycopy(bytes, 0, array, (int) offset + at, bytes.length);
        } else {
            Unsafe_ unsafe = Unsafe_.getUnsafe();
            unsafe.copyMemory(bytes, unsafe.arrayBaseOffset0(byte[].class), null, offset + at, bytes.length);
        }
    }
}
