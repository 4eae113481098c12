package patch.sun.management;

import bogorvm.runtime.Management;
import java.lang.management.MemoryManagerMXBean;
import java.lang.management.MemoryUsage;

final class MemoryPoolImpl_ {
    MemoryPoolImpl_(String name, boolean isHeap, long usageThreshold, long collectionThreshold) { }

    MemoryUsage getUsage0() {
        return Management.usage(true);
    }

    MemoryUsage getPeakUsage0() {
        return Management.usage(true);
    }

    MemoryUsage getCollectionUsage0() {
        return Management.usage(true);
    }

    void resetPeakUsage0() { }

    MemoryManagerMXBean[] getMemoryManagers0() {
        return MemoryImpl_.getMemoryManagers();
    }
}
