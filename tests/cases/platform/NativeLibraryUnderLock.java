// expect: unsupported
// why: the block's handler only releases the monitor and throws the error again.
public class NativeLibraryUnderLock {
    public static synchronized void main(String[] args) {
        System.loadLibrary("fastsum");
    }
}
