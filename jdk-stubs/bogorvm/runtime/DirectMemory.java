package bogorvm.runtime;

import java.util.Arrays;

/** The blocks of direct memory that one thread has allocated. The VM finds a block by its address, and frees it. */
final class DirectMemory {
    private static final int FIRST_CAPACITY = 4;

    private Block[] blocks;
    private int count;

    private DirectMemory() { }

    /** The calling thread's. Ends the check if a block of this size is past the limit. */
    private static native DirectMemory own(long size);

    private static native long addressOf(int index);

    /** Gives the bytes that the block had. No address leads to them any more. */
    private static native byte[] free(long address);

    static long allocate(long size) {
        return own(size).add(new byte[(int) size]);
    }

    static long reallocate(long address, long size) {
        return own(size).add(Arrays.copyOf(free(address), (int) size));
    }

    private long add(byte[] bytes) {
        long address = addressOf(count);
        if (blocks == null) {
            blocks = new Block[FIRST_CAPACITY];
        } else if (count == blocks.length) {
            Block[] grown = new Block[2 * count];
            System.arraycopy(blocks, 0, grown, 0, count);
            blocks = grown;
        }
        blocks[count++] = new Block(bytes);
        return address;
    }

    private static final class Block {
        /** Null once it is freed. */
        byte[] bytes;

        Block(byte[] bytes) {
            this.bytes = bytes;
        }
    }
}
