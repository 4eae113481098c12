package patch.javax.management;

import javax.management.MBeanServer;

public final class MBeanServerFactory_ {
    private MBeanServerFactory_() { }

    public static native void addMBeanServer(MBeanServer server);
}
