package bogorvm.runtime.files;

import bogorvm.runtime.Library;

/** The stream behind a Deflater. It keeps the level that it starts with, and has one strategy. */
public final class Deflation extends Zlib {
    private final int level;

    public Deflation(boolean hasHeader, int level) {
        super(hasHeader, 1);
        this.level = level;
    }

    @Override
    void start() {
        Library.assume("data is compressed as by zlib-rs, whose bytes and sizes can differ from zlib's");
        call(START_DEFLATING, new byte[] {(byte) (hasHeader ? 1 : 0), (byte) level});
    }

    public long deflate(Span input, Span output, int flush) {
        int read = 0;
        int written = give(output, 0);
        if (written < output.length && status != ENDED) {
            byte[] data = input.get(0, input.length);
            Reply reply = call(flush, data);
            if (reply.status == FAILED) {
                throw new InternalError(reply.message);
            }
            status = reply.status;
            read = reply.consumed;
            addToChecksum(copy(data, 0, read));
            written += give(output, written);
        }
        return result(read, written);
    }

    private int give(Span output, int at) {
        byte[] part = take(output.length - at);
        output.put(at, part);
        return part.length;
    }
}
