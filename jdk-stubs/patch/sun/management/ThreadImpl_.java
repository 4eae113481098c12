package patch.sun.management;

import bogorvm.runtime.Management;
import bogorvm.runtime.ThreadDump;
import java.lang.management.ThreadInfo;

final class ThreadImpl_ {
    /** The id that stands for the calling thread. */
    private static final long CURRENT = 0;

    private ThreadImpl_() { }

    static Thread[] getThreads() {
        return ThreadDump.liveThreads();
    }

    static Thread[] findMonitorDeadlockedThreads0() {
        return ThreadDump.deadlocked(false);
    }

    static Thread[] findDeadlockedThreads0() {
        return ThreadDump.deadlocked(true);
    }

    static void getThreadInfo1(long[] ids, int depth, ThreadInfo[] infos) {
        System.arraycopy(ThreadDump.infos(ids, false, false, depth), 0, infos, 0, ids.length);
    }

    static ThreadInfo[] dumpThreads0(long[] ids, boolean withMonitors, boolean withSynchronisers, int depth) {
        return ThreadDump.infos(ids, withMonitors, withSynchronisers, depth);
    }

    private static long spentBy(long id) {
        return id == CURRENT || ThreadDump.isAlive(id) ? Management.unmeasured() : -1;
    }

    private static void spentByEach(long[] ids, long[] amounts) {
        for (int i = 0; i < ids.length; i++) {
            amounts[i] = spentBy(ids[i]);
        }
    }

    static long getThreadTotalCpuTime0(long id) {
        return spentBy(id);
    }

    static void getThreadTotalCpuTime1(long[] ids, long[] amounts) {
        spentByEach(ids, amounts);
    }

    static long getThreadUserCpuTime0(long id) {
        return spentBy(id);
    }

    static void getThreadUserCpuTime1(long[] ids, long[] amounts) {
        spentByEach(ids, amounts);
    }

    static long getThreadAllocatedMemory0(long id) {
        return spentBy(id);
    }

    static void getThreadAllocatedMemory1(long[] ids, long[] amounts) {
        spentByEach(ids, amounts);
    }

    static long getTotalThreadAllocatedMemory() {
        return Management.unmeasured();
    }

    // The bean keeps these settings itself, and nothing is measured either way.
    static void setThreadCpuTimeEnabled0(boolean isEnabled) { }

    static void setThreadAllocatedMemoryEnabled0(boolean isEnabled) { }

    static void setThreadContentionMonitoringEnabled0(boolean isEnabled) { }

    static void resetContentionTimes0(long id) { }
}
