package patch.sun.nio.fs;

final class UnixFileStoreAttributes_ {
    private static final int BLOCK_BYTES = 4096;

    private long f_frsize;
    private long f_blocks;
    private long f_bfree;
    private long f_bavail;

    private UnixFileStoreAttributes_() { }

    void fill(long freeBytes) {
        f_frsize = BLOCK_BYTES;
        f_blocks = freeBytes / BLOCK_BYTES;
        f_bfree = f_blocks;
        f_bavail = f_blocks;
    }
}
