package bogorvm.runtime.files;

import java.nio.ByteBuffer;

/**
 * A stream that inflates or deflates. Its state is the history of its calls, from which the checker works out the result
 * of the next one; see {@code natives/library/files/zlib.rs}. A call gives all its output, which waits here to be taken.
 */
public abstract class Zlib {
    static final int NO_FLUSH = 0;
    static final int SET_DICTIONARY = 5;
    static final int START_INFLATING = 6;
    static final int START_DEFLATING = 7;

    static final int GOES_ON = 0;
    static final int ENDED = 1;
    static final int NEEDS_DICTIONARY = 2;
    static final int FAILED = 3;

    private static final int FIELD_BITS = 31;

    final boolean hasHeader;
    int status;
    int checksum;
    /** The checksum is still that of a dictionary, and starts afresh with the data. */
    private boolean showsDictionary;
    private History history;
    /** Null when there is none. */
    private byte[] pending;
    private int taken;

    Zlib(boolean hasHeader, int checksum) {
        this.hasHeader = hasHeader;
        this.checksum = checksum;
    }

    /** The arrays that these natives take must be private to the caller. */
    private static native Reply run(History history, int operation, byte[] input);

    public static native int crc32(int start, byte[] bytes);

    public static native int adler32(int start, byte[] bytes);

    /** Throws what the JDK does for a range that lies outside the array. */
    public static byte[] copy(byte[] bytes, int offset, int length) {
        byte[] copy = new byte[Math.max(0, Math.min(length, bytes.length))];
        System.arraycopy(bytes, offset, copy, 0, length);
        return copy;
    }

    /** What is left in the buffer, whose position stays. */
    public static byte[] copy(ByteBuffer buffer) {
        byte[] copy = new byte[buffer.remaining()];
        buffer.get(buffer.position(), copy);
        return copy;
    }

    /** Makes the first call. */
    abstract void start();

    final Reply call(int operation, byte[] input) {
        if (history == null && operation < START_INFLATING) {
            start();
        }
        Reply reply = run(history, operation, input);
        history = reply.status == ENDED ? null : new History(reply, history, operation, input);
        if (reply.output.length > 0) {
            pending = reply.output;
        }
        return reply;
    }

    public final void setDictionary(byte[] dictionary) {
        if (status == ENDED || call(SET_DICTIONARY, dictionary).status == FAILED) {
            throw new IllegalArgumentException();
        }
        status = GOES_ON;
        showDictionary(adler32(1, dictionary));
    }

    final void showDictionary(int itsChecksum) {
        if (hasHeader) {
            checksum = itsChecksum;
            showsDictionary = true;
        }
    }

    final void addToChecksum(byte[] data) {
        if (hasHeader) {
            checksum = adler32(showsDictionary ? 1 : checksum, data);
            showsDictionary = false;
        }
    }

    public final int checksum() {
        return checksum;
    }

    final boolean hasPending() {
        return pending != null;
    }

    /** At most so many bytes of the output. */
    final byte[] take(int most) {
        if (pending == null) {
            return new byte[0];
        }
        byte[] part = copy(pending, taken, Math.min(most, pending.length - taken));
        taken += part.length;
        if (taken == pending.length) {
            pending = null;
            taken = 0;
        }
        return part;
    }

    /** The result of a call, packed as Inflater and Deflater expect it. */
    final long result(int read, int written) {
        long flags = hasPending() ? 0 : status == ENDED ? 1 : status == NEEDS_DICTIONARY ? 2 : 0;
        return read | (long) written << FIELD_BITS | flags << 2 * FIELD_BITS;
    }

    /** The checker reads these fields, in this order. */
    private static final class History {
        final long high;
        final long low;
        final History previous;
        final int operation;
        final byte[] input;

        History(Reply reply, History previous, int operation, byte[] input) {
            high = reply.high;
            low = reply.low;
            this.previous = previous;
            this.operation = operation;
            this.input = input;
        }
    }

    /** The checker makes these. */
    static final class Reply {
        /** A hash of the history, with this call. */
        long high;
        long low;
        byte[] output;
        int consumed;
        int status;
        /** The checksum of the dictionary that is needed. */
        int dictionary;
        String message;
    }
}
