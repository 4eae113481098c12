package bogorvm.runtime;

/** The checker's own operations for the class library. */
public final class Library {
    private Library() { }

    /** Lists an assumption in the report. Call it only where the run could have gone another way on a JVM. */
    public static native void assume(String words);

    /** Copies bytes between arrays of numbers in one access, reversing each group. Offsets are those of Unsafe. */
    static native void copyAtOnce(Object from, int fromOffset, Object to, int toOffset, int length, int group);

    /** The URL paths of the resources with this name, in the JDK or on the class path. */
    static native String[] findResources(String name, boolean inJdk);

    /** Null if there is nothing at that URL path. */
    static native byte[] readResource(String path, boolean inJdk);

    /** An attribute of the manifest of the jar that holds an application class, or null. */
    static native String manifestAttribute(Class<?> type, String name);

    /** The names of the classes that the JDK's modules provide for a service. */
    static native String[] jdkProviders(Class<?> service);

    /** Ends the check. */
    public static native void refuseStandardInput();

    /** The next of the calling thread's arbitrary numbers. */
    public static native long draw();

    /** Whether threads are being interleaved, so that whatever is cached becomes part of the state. */
    static native boolean isSearching();

    /** During a search, asks for {@link WarmUp#run} to be called with these before the base of the next pass. */
    public static native void warmUp(String kind, String key);

    /** Whether standard error goes nowhere but into traces. */
    static native boolean discardsErrors();

    /** Notes that the program asks when, in which order or by which thread a log record was made. */
    public static native void observeLogStamps();

    public static native boolean needsLogStamps();
}
