package patch.java.util.zip;

import bogorvm.runtime.files.Span;
import bogorvm.runtime.files.Zlib;

public final class CRC32_ {
    static { }

    private CRC32_() { }

    static int update(int checksum, int value) {
        return Zlib.crc32(checksum, new byte[] {(byte) value});
    }

    static int updateBytes0(int checksum, byte[] bytes, int offset, int length) {
        return Zlib.crc32(checksum, Zlib.copy(bytes, offset, length));
    }

    static int updateByteBuffer0(int checksum, long address, int offset, int length) {
        return Zlib.crc32(checksum, Span.at(address + offset, length));
    }
}
