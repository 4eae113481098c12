package bogorvm.runtime.files;

import java.util.zip.DataFormatException;
import patch.java.util.zip.Inflater_;

/** The stream behind an Inflater. */
public final class Inflation extends Zlib {
    /** So much input gives at most about 4 MiB. */
    private static final int CHUNK_BYTES = 4096;

    /**
     * Whether the last byte that has been inflated still counts as unread. It does until its output has been taken, since
     * a caller may stop as soon as the input is used up.
     */
    private boolean holdsByteBack;
    private String failure;

    public Inflation(boolean hasHeader) {
        super(hasHeader, hasHeader ? 1 : 0);
    }

    @Override
    void start() {
        call(START_INFLATING, new byte[] {(byte) (hasHeader ? 1 : 0)});
    }

    public long inflate(Inflater_ owner, Span input, Span output) throws DataFormatException {
        int read = 0;
        int written = 0;
        while (true) {
            if (hasPending()) {
                byte[] part = take(output.length - written);
                addToChecksum(part);
                output.put(written, part);
                written += part.length;
                if (hasPending()) {
                    return result(read, written);
                }
            }
            read += holdsByteBack && read < input.length ? 1 : 0;
            holdsByteBack = false;
            if (status == FAILED) {
                owner.inputConsumed = read;
                owner.outputConsumed = written;
                throw new DataFormatException(failure);
            } else if (status != GOES_ON || read == input.length) {
                return result(read, written);
            }
            read += feed(input.get(read, Math.min(CHUNK_BYTES, input.length - read)));
        }
    }

    /** Gives how many of the bytes count as read so far. */
    private int feed(byte[] chunk) {
        Reply reply = call(NO_FLUSH, chunk);
        status = reply.status;
        failure = reply.message;
        if (status == NEEDS_DICTIONARY) {
            showDictionary(reply.dictionary);
        }
        holdsByteBack = reply.consumed > 0;
        return Math.max(reply.consumed - 1, 0);
    }
}
