package patch.sun.nio.fs;

/** These differ between systems and processors. */
final class UnixConstants_ {
    static int O_RDONLY;
    static int O_WRONLY;
    static int O_RDWR;
    static int O_APPEND;
    static int O_CREAT;
    static int O_EXCL;
    static int O_TRUNC;
    static int O_NOFOLLOW;
    static int AT_SYMLINK_NOFOLLOW;
    static int AT_REMOVEDIR;

    private UnixConstants_() { }
}
