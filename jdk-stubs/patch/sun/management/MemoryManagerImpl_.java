package patch.sun.management;

import java.lang.management.MemoryPoolMXBean;

final class MemoryManagerImpl_ {
    private MemoryManagerImpl_() { }

    MemoryPoolMXBean[] getMemoryPools0() {
        return MemoryImpl_.getMemoryPools();
    }
}
