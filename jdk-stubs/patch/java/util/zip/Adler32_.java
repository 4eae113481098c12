package patch.java.util.zip;

public final class Adler32_ {
    private static final int MODULUS = 65521;

    static { }

    private Adler32_() { }

    static int update(int sums, int value) {
        int low = ((sums & 0xFFFF) + (value & 0xFF)) % MODULUS;
        return ((sums >>> 16) + low) % MODULUS << 16 | low;
    }

    static int updateBytes(int sums, byte[] bytes, int offset, int length) {
        for (int i = 0; i < length; i++) {
            sums = update(sums, bytes[offset + i]);
        }
        return sums;
    }
}
