package patch.sun.management;

import bogorvm.runtime.Library;
import bogorvm.runtime.Management;
import java.lang.management.MemoryManagerMXBean;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import patch.com.sun.management.internal.GarbageCollectorExtImpl_;

final class MemoryImpl_ {
    private static final long NO_THRESHOLD = -1;
    private static final String ONE_OF_EACH = "the JVM has one memory pool, which has no thresholds, and one collector";

    private MemoryImpl_() { }

    static native MemoryPoolMXBean[] getMemoryPools();

    static native MemoryManagerMXBean[] getMemoryManagers();

    static MemoryPoolMXBean[] getMemoryPools0() {
        Library.assume(ONE_OF_EACH);
        Object pool = new MemoryPoolImpl_("Heap", true, NO_THRESHOLD, NO_THRESHOLD);
        return new MemoryPoolMXBean[] {(MemoryPoolMXBean) pool};
    }

    static MemoryManagerMXBean[] getMemoryManagers0() {
        Library.assume(ONE_OF_EACH);
        Object collector = new GarbageCollectorExtImpl_("Collector");
        return new MemoryManagerMXBean[] {(MemoryManagerMXBean) collector};
    }

    MemoryUsage getMemoryUsage0(boolean isHeap) {
        return Management.usage(isHeap);
    }
}
