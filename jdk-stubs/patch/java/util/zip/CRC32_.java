package patch.java.util.zip;

public final class CRC32_ {
    private static final int POLYNOMIAL = 0xEDB88320;

    static { }

    private CRC32_() { }

    static int update(int crc, int value) {
        int remainder = ~crc ^ value & 0xFF;
        for (int bit = 0; bit < Byte.SIZE; bit++) {
            remainder = remainder >>> 1 ^ -(remainder & 1) & POLYNOMIAL;
        }
        return ~remainder;
    }

    static int updateBytes0(int crc, byte[] bytes, int offset, int length) {
        for (int i = 0; i < length; i++) {
            crc = update(crc, bytes[offset + i]);
        }
        return crc;
    }
}
