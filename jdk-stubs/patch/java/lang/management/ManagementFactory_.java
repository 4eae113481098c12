package patch.java.lang.management;

import bogorvm.runtime.VM;
import javax.management.MBeanServer;
import javax.management.MBeanServerFactory;
import patch.com.sun.jmx.interceptor.DefaultMBeanServerInterceptor_;
import patch.com.sun.jmx.mbeanserver.JmxMBeanServer_;
import patch.javax.management.MBeanServerFactory_;

public final class ManagementFactory_ {
    private static MBeanServer platformMBeanServer;

    private ManagementFactory_() { }

    /** The JDK's own server, which gets the JVM's beans only when they are looked for, since making them is slow. */
    public static synchronized MBeanServer getPlatformMBeanServer() {
        if (platformMBeanServer == null) {
            MBeanServer server = MBeanServerFactory.newMBeanServer();
            if (!((Object) server instanceof JmxMBeanServer_ standard
                    && (Object) standard.mbsInterceptor instanceof DefaultMBeanServerInterceptor_ interceptor)) {
                throw VM.refuse("the program replaces the platform MBean server, which has no model");
            }
            interceptor.repository.$platformServer = server;
            MBeanServerFactory_.addMBeanServer(server);
            platformMBeanServer = server;
        }
        return platformMBeanServer;
    }
}
