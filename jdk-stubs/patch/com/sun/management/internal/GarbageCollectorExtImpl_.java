package patch.com.sun.management.internal;

import bogorvm.runtime.Management;
import com.sun.management.GarbageCollectorMXBean;
import com.sun.management.GcInfo;

public final class GarbageCollectorExtImpl_ {
    public GarbageCollectorExtImpl_(String name) { }

    GcInfo getLastGcInfo() {
        Management.unmeasured();
        return null;
    }

    void setNotificationEnabled(GarbageCollectorMXBean collector, boolean isEnabled) {
        Management.unmeasured();
    }
}
