package patch.sun.management;

import bogorvm.runtime.Library;
import bogorvm.runtime.Management;
import bogorvm.runtime.ThreadDump;

final class VMManagementImpl_ {
    private static boolean compTimeMonitoringSupport;
    private static boolean currentThreadCpuTimeSupport;
    private static boolean otherThreadCpuTimeSupport;
    private static boolean objectMonitorUsageSupport;
    private static boolean synchronizerUsageSupport;
    private static boolean threadAllocatedMemorySupport;
    private static boolean threadContentionMonitoringSupport;

    private VMManagementImpl_() { }

    native long getStartupTime();

    static String getVersion0() {
        return "4.0";
    }

    static void initOptionalSupportFields() {
        compTimeMonitoringSupport = true;
        currentThreadCpuTimeSupport = true;
        otherThreadCpuTimeSupport = true;
        objectMonitorUsageSupport = true;
        synchronizerUsageSupport = true;
        threadAllocatedMemorySupport = true;
        threadContentionMonitoringSupport = true;
    }

    String[] getVmArguments0() {
        Library.assume("the JVM has no arguments but -ea and the properties and modules that the check was given");
        return Management.arguments();
    }

    long getUptime0() {
        return System.currentTimeMillis() - getStartupTime();
    }

    int getAvailableProcessors() {
        return Runtime.getRuntime().availableProcessors();
    }

    String getCompilerName() {
        return System.getProperty("java.vm.name");
    }

    int getLiveThreadCount() {
        return ThreadDump.liveThreads().length;
    }

    int getDaemonThreadCount() {
        int count = 0;
        for (Thread thread : ThreadDump.liveThreads()) {
            count += thread.isDaemon() ? 1 : 0;
        }
        return count;
    }

    boolean isThreadCpuTimeEnabled() {
        return true;
    }

    boolean isThreadAllocatedMemoryEnabled() {
        return true;
    }

    boolean getVerboseClass() {
        return false;
    }

    boolean getVerboseGC() {
        return false;
    }

    long getTotalClassCount() {
        return Management.unmeasured();
    }

    long getUnloadedClassCount() {
        return Management.unmeasured();
    }

    long getTotalCompileTime() {
        return Management.unmeasured();
    }
}
