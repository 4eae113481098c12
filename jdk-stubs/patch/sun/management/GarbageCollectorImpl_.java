package patch.sun.management;

import bogorvm.runtime.Management;

final class GarbageCollectorImpl_ {
    private GarbageCollectorImpl_() { }

    long getCollectionCount() {
        return Management.unmeasured();
    }

    long getCollectionTime() {
        return Management.unmeasured();
    }
}
