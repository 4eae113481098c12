package patch.java.util.zip;

import bogorvm.runtime.files.Inflation;
import bogorvm.runtime.files.Span;
import bogorvm.runtime.files.Zlib;
import java.nio.ByteBuffer;
import java.util.zip.DataFormatException;

/** The stream is kept in a field. Where the JDK has its address, there is only whether it has a header. */
public final class Inflater_ {
    private static final long RAW = 1;
    private static final long WITH_HEADER = 2;

    public int inputConsumed;
    public int outputConsumed;
    private InflaterZStreamRef zsRef;
    private Inflation $stream;

    private Inflater_() { }

    static long init(boolean isRaw) {
        return isRaw ? RAW : WITH_HEADER;
    }

    private Inflation stream() {
        ensureOpen();
        if ($stream == null) {
            $stream = new Inflation(zsRef.address == WITH_HEADER);
        }
        return $stream;
    }

    long inflateBytesBytes(long address, byte[] input, int from, int count, byte[] output, int to, int room)
            throws DataFormatException {
        return stream().inflate(this, new Span(input, from, count), new Span(output, to, room));
    }

    long inflateBytesBuffer(long address, byte[] input, int from, int count, long to, int room)
            throws DataFormatException {
        return stream().inflate(this, new Span(input, from, count), new Span(null, to, room));
    }

    long inflateBufferBytes(long address, long from, int count, byte[] output, int to, int room)
            throws DataFormatException {
        return stream().inflate(this, new Span(null, from, count), new Span(output, to, room));
    }

    long inflateBufferBuffer(long address, long from, int count, long to, int room)
            throws DataFormatException {
        return stream().inflate(this, new Span(null, from, count), new Span(null, to, room));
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

    /** There is no native memory to free, and the cleaner's list would make every Inflater shared. */
    static final class InflaterZStreamRef {
        long address;

        final void $init(Inflater_ owner, long settings) {
            address = settings;
        }

        synchronized void clean() {
            address = 0;
        }
    }
}
