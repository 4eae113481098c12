package patch.sun.nio.fs;

/** Java 17 copies files here, and later releases in their file system. */
final class UnixCopyFile_ {
    private UnixCopyFile_() { }

    static void transfer(int to, int from, long cancellation) throws UnixException_ {
        UnixNativeDispatcher_.transfer(to, from);
    }
}
