package patch.sun.management;

import bogorvm.runtime.Management;

final class BaseOperatingSystemImpl_ {
    private BaseOperatingSystemImpl_() { }

    double getSystemLoadAverage() {
        return Management.unmeasured();
    }
}
