package bogorvm.runtime;

import java.lang.management.ThreadInfo;
import java.util.Arrays;
import patch.java.lang.Thread_;
import patch.java.lang.management.ThreadInfo_;

/** One thread of those that were looked at in the same moment. The VM fills in the fields. */
public final class ThreadDump {
    private static final long UNKNOWN_TIME = -1;
    private static final int UNKNOWN_DEPTH = -1;

    private Thread thread;
    private int status;
    private Object lock;
    private Thread lockOwner;
    private StackTraceElement[] stack;
    private Object[] monitors;
    private Object[] synchronisers;

    private ThreadDump() { }

    /** The live platform threads that have these ids, or all of them. The array must be private to the caller. */
    private static native ThreadDump[] take(long[] ids, boolean withMonitors, boolean withSynchronisers);

    private static native Thread[] findDeadlocked(boolean withLocks);

    /** Null if there are none. */
    public static Thread[] deadlocked(boolean withLocks) {
        Thread[] threads = findDeadlocked(withLocks);
        return threads.length == 0 ? null : threads;
    }

    public static Thread[] liveThreads() {
        assumeNoJvmThreads();
        return Thread_.getThreads();
    }

    public static boolean isAlive(long id) {
        for (Thread thread : liveThreads()) {
            if (VM.threadId(thread) == id) {
                return true;
            }
        }
        return false;
    }

    /** One for each id, which is null if no such thread is alive. Without ids, one for each thread. */
    public static ThreadInfo[] infos(long[] asked, boolean withMonitors, boolean withSynchronisers, int depth) {
        assumeNoJvmThreads();
        Library.assume("a ThreadInfo has no counts of waits, no native frames, and no frames for its monitors");
        long[] ids = asked == null ? null : asked.clone();
        ThreadDump[] dumps = take(ids, withMonitors, withSynchronisers);
        ThreadInfo[] infos = new ThreadInfo[ids == null ? dumps.length : ids.length];
        for (int i = 0; i < infos.length; i++) {
            ThreadDump dump = ids == null ? dumps[i] : withId(dumps, ids[i]);
            infos[i] = dump == null ? null : dump.info(depth);
        }
        return infos;
    }

    private static void assumeNoJvmThreads() {
        Library.assume("the JVM's own threads, such as its reference handler, are in no list of threads");
    }

    private static ThreadDump withId(ThreadDump[] dumps, long id) {
        for (ThreadDump dump : dumps) {
            if (VM.threadId(dump.thread) == id) {
                return dump;
            }
        }
        return null;
    }

    /** A negative depth stands for the whole stack. */
    private ThreadInfo info(int depth) {
        StackTraceElement[] top = depth < 0 || depth >= stack.length ? stack : Arrays.copyOf(stack, depth);
        int[] depths = new int[monitors.length];
        Arrays.fill(depths, UNKNOWN_DEPTH);
        return (ThreadInfo) (Object) new ThreadInfo_(thread, status, lock, lockOwner,
                0, UNKNOWN_TIME, 0, UNKNOWN_TIME, top, monitors, depths, synchronisers);
    }
}
