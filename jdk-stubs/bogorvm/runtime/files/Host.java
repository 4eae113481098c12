package bogorvm.runtime.files;

/** The checker's own operations for files. They read the check's inputs, by the paths at which the program finds them. */
public final class Host {
    private Host() { }

    static native boolean isFolder(String path);

    /** -1 if it is no file. */
    static native long size(String path);

    /** Gives fewer bytes than are asked for only at the end. */
    static native byte[] read(String path, long position, int length);

    /** The sorted names in a read-only folder. */
    static native String[] list(String path);

    /** What the user has had copied in, each after its parent. The path of a folder ends in a slash. */
    static native String[] copiedPaths();

    /** Where the class path has a resource, escaped for a URL. In a jar, the path is {@code JAR!/NAME}. */
    public static native String[] findResources(String name);

    /** Lists the assumption that the machine has nothing at this path. */
    static native void assumeAbsent(String path);

    /** Whether the JDK is making a file or folder with a random name. */
    static native boolean makesTemporaryFile();

    /** Ends the check if a file may not be this long. */
    static native void checkSize(long size);

    /** Whether a change of a file has to read the clock. */
    static native boolean needsTimes();

    /** Notes that the program asks when a file was changed. */
    static native void observeTimes();
}
