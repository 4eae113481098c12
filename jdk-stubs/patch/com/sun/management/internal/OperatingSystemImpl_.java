package patch.com.sun.management.internal;

import bogorvm.runtime.Library;
import bogorvm.runtime.Management;

final class OperatingSystemImpl_ {
    private static final long MEMORY = 4L << 30;
    private static final long MAX_FILES = 1 << 16;

    private OperatingSystemImpl_() { }

    static void initialize0() { }

    private static long fixed(long amount) {
        Library.assume("the machine has 4 GiB of memory and no swap space, and lets a process open 65,536 files");
        return amount;
    }

    long getTotalMemorySize0() {
        return fixed(MEMORY);
    }

    long getFreeMemorySize0() {
        return fixed(MEMORY) - Management.unmeasured();
    }

    long getTotalSwapSpaceSize0() {
        return fixed(0);
    }

    long getFreeSwapSpaceSize0() {
        return fixed(0);
    }

    long getMaxFileDescriptorCount0() {
        return fixed(MAX_FILES);
    }

    long getCommittedVirtualMemorySize0() {
        return Management.unmeasured();
    }

    long getOpenFileDescriptorCount0() {
        return Management.unmeasured();
    }

    long getProcessCpuTime0() {
        return Management.unmeasured();
    }

    double getProcessCpuLoad0() {
        return Management.unmeasured();
    }

    double getCpuLoad0() {
        return Management.unmeasured();
    }
}
