package bogorvm.runtime.files;

import java.util.Arrays;

/** The bytes of a file. */
final class RegularFile extends Node {
    /** The path among the check's inputs that has its content, until it is first changed. That keeps it out of the state. */
    private String source;
    /** Its length follows from the size, and it has zeros beyond that, so that equal files are equal in the state. */
    private byte[] bytes = new byte[0];
    private int size;

    RegularFile(int permissions, String source, boolean isReadOnly) {
        super(FILE, permissions, isReadOnly ? source : null);
        this.source = source;
    }

    @Override
    long size() {
        return source == null ? size : Host.size(source);
    }

    byte[] read(long position, int length) {
        if (source != null) {
            return Host.read(source, position, length);
        }
        int start = (int) Math.min(position, size);
        return Arrays.copyOfRange(bytes, start, start + Math.min(length, size - start));
    }

    void write(long position, byte[] data) {
        Host.checkSize(position);
        long end = position + data.length;
        if (source != null || end > size) {
            resize(Math.max(end, size()));
        }
        System.arraycopy(data, 0, bytes, (int) position, data.length);
    }

    void resize(long newSize) {
        Host.checkSize(newSize);
        int wanted = (int) newSize;
        if (source != null) {
            bytes = Host.read(source, 0, wanted);
            size = bytes.length;
            source = null;
        }
        int capacity = wanted <= 1 ? wanted : Integer.highestOneBit(wanted - 1) << 1;
        if (capacity != bytes.length || wanted < size) {
            byte[] resized = new byte[capacity];
            System.arraycopy(bytes, 0, resized, 0, Math.min(size, wanted));
            bytes = resized;
        }
        size = wanted;
    }
}
