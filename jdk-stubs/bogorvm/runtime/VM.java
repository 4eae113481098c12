package bogorvm.runtime;

/** The checker's own operations. */
public final class VM {
    private VM() { }

    /** A new object on which no constructor has run. */
    public static native <T> T allocate(Class<T> type);

    /** The only instance of a class, on which no constructor has run. */
    public static native <T> T singleton(Class<T> type);

    /** Copies one word of an object into a private object of the same class. */
    static native void copyField(Object from, Object to, int offset);

    /** Fills in a handle's declarer and position. Gives the field's flags, or -1 if there is no such field. */
    static native int findField(Handle handle, Class<?> holder, String name, Class<?> type);

    public static native void initialise(Class<?> type);

    static native Class<?>[] prerequisites(Class<?> type);

    static native void runInitialiser(Class<?> type);

    static native void finishInitialising(Class<?> type, boolean succeeded);

    /** Never returns: the VM drops the caller's frame. */
    static native void preinitialised();

    public static native boolean isApplicationClass(Class<?> type);

    /** What the enum's values method gives. */
    public static native Object[] enumValues(Class<?> type);

    static native String simpleName(Class<?> type);

    /** Names and values, alternating. */
    public static native String[] properties();

    static native void print(int descriptor, String text);

    /** The bytes must be private to the caller. */
    static native void write(int descriptor, byte[] bytes);

    /** Whether the calling thread is a virtual one that cannot give up its carrier. */
    static native boolean isPinned();

    /** Unsafe.park, for a thread that has shown its status already. */
    static native void park(boolean isAbsolute, long time);

    /** Whether the program ever locks System.out or System.err itself. */
    static native boolean locksConsole();

    /** With more processors, a task that has to wait would get a worker of the common pool. */
    static native void lacksProcessor();

    /** Whether joining the thread takes a monitor that the program may also take. */
    public static native boolean joinsByMonitor(Thread thread);

    public static native void interrupt(Thread thread);

    /** An uncaught-exception handler has taken what would else be a violation. */
    static native void handled();

    /** A number below the count. The search tries each. */
    public static native int choose(int count);

    /** What Thread.getId gives, unless it is overridden. */
    static native long threadId(Thread thread);

    /** The JDK's feature release. */
    static native int release();

    /** Whether a StructuredTaskScope started the thread. */
    public static native boolean isInFlock(Thread thread);

    /** Ends the check as unsupported. */
    public static native Error refuse(String reason);

    static native void attachMain();

    static native void runMain();

    public static native void join(Thread thread, long millis) throws InterruptedException;

    /** Whether the program could notice the JDK's own work at a thread's start and end. */
    public static native boolean showsThreadExit();

    /** In nanoseconds. A timeout that is shorter can run out while other threads could run. */
    public static native long patience();

    /** Whether a wait on a thread's monitor can end before the thread does, or the time is up. */
    public static native boolean wakesJoinersEarly();

    /** Whether lists of threads show this one. */
    static native void setListed(Thread thread, boolean listed);

    /** A live thread that is neither the caller nor a daemon, or null. */
    static native Thread otherForegroundThread();

    static native void usesVirtualThreads();

    /** The caller holds a lock that any other starter of the thread would need. */
    public static native boolean isStarted(Thread thread);

    public static native int threadStatus(Thread thread);

    /** A violation, unless only one schedule is being run. A message takes the place of the exception's own. */
    static native void uncaught(Throwable exception, String message);

    /** Ends the run of a test, with the message of the assumption that failed, or null. Never returns. */
    static native void endTest(String abort);

    /** One run of a parameterized test: what selects it, and what its framework calls it. */
    public static native void listInvocation(String key, String title);

    /** Adds a warning to a test's report. */
    static native void warn(String words);

    /** Lets a stack trace show the thread just before its first operation too. */
    static native void beginThread();

    /** Never returns. */
    static native void endThread();
}
