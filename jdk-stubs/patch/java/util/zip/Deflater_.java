package patch.java.util.zip;

import bogorvm.runtime.files.Deflation;
import bogorvm.runtime.files.Span;
import bogorvm.runtime.files.Zlib;
import java.nio.ByteBuffer;
import java.util.zip.Deflater;

/** The stream is kept in a field. Where the JDK has its address, there is only whether it has a header. */
public final class Deflater_ {
    private static final long RAW = 1;
    private static final long WITH_HEADER = 2;

    private int level;
    private DeflaterZStreamRef zsRef;
    private Deflation $stream;

    private Deflater_() { }

    static long init(int level, int strategy, boolean isRaw) {
        if (level < Deflater.DEFAULT_COMPRESSION || level > Deflater.BEST_COMPRESSION) {
            throw new IllegalArgumentException();
        }
        return isRaw ? RAW : WITH_HEADER;
    }

    private Deflation stream() {
        ensureOpen();
        if ($stream == null) {
            $stream = new Deflation(zsRef.address == WITH_HEADER, level);
        }
        return $stream;
    }

    long deflateBytesBytes(long address, byte[] input, int from, int count, byte[] output, int to, int room, int flush,
            int settings) {
        return stream().deflate(new Span(input, from, count), new Span(output, to, room), flush);
    }

    long deflateBytesBuffer(long address, byte[] input, int from, int count, long to, int room, int flush,
            int settings) {
        return stream().deflate(new Span(input, from, count), new Span(null, to, room), flush);
    }

    long deflateBufferBytes(long address, long from, int count, byte[] output, int to, int room, int flush,
            int settings) {
        return stream().deflate(new Span(null, from, count), new Span(output, to, room), flush);
    }

    long deflateBufferBuffer(long address, long from, int count, long to, int room, int flush,
            int settings) {
        return stream().deflate(new Span(null, from, count), new Span(null, to, room), flush);
    }

    native void ensureOpen();

    static void reset(long address) { }

    static void end(long address) { }

    static void setDictionary(long address, byte[] bytes, int offset, int length) { }

    static void setDictionaryBuffer(long address, long buffer, int length) { }

    public native void setDictionary$original(byte[] bytes, int offset, int length);

    public void setDictionary(byte[] bytes, int offset, int length) {
        byte[] dictionary = Zlib.copy(bytes, offset, length);
        synchronized (zsRef) {
            stream().setDictionary(dictionary);
            setDictionary$original(bytes, offset, length);
        }
    }

    public native void setDictionary$original(ByteBuffer buffer);

    public void setDictionary(ByteBuffer buffer) {
        synchronized (zsRef) {
            stream().setDictionary(Zlib.copy(buffer));
            setDictionary$original(buffer);
        }
    }

    public int getAdler() {
        synchronized (zsRef) {
            return stream().checksum();
        }
    }

    public native void reset$original();

    public void reset() {
        synchronized (zsRef) {
            reset$original();
            $stream = null;
        }
    }

    /** There is no native memory to free, and the cleaner's list would make every Deflater shared. */
    static final class DeflaterZStreamRef {
        long address;

        final void $init(Deflater_ owner, long settings) {
            address = settings;
        }

        synchronized void clean() {
            address = 0;
        }
    }
}
