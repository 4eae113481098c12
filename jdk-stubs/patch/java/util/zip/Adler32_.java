package patch.java.util.zip;

import bogorvm.runtime.files.Span;
import bogorvm.runtime.files.Zlib;

public final class Adler32_ {
    static { }

    private Adler32_() { }

    static int update(int checksum, int value) {
        return Zlib.adler32(checksum, new byte[] {(byte) value});
    }

    static int updateBytes(int checksum, byte[] bytes, int offset, int length) {
        return Zlib.adler32(checksum, Zlib.copy(bytes, offset, length));
    }

    static int updateByteBuffer(int checksum, long address, int offset, int length) {
        return Zlib.adler32(checksum, Span.at(address + offset, length));
    }
}
