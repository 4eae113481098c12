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

    /** The JDK's own server without the JVM's beans, for the libraries that register theirs by default. */
    public static synchronized MBeanServer getPlatformMBeanServer() {
        if (platformMBeanServer == null) {
            MBeanServer server = MBeanServerFactory.newMBeanServer();
            if (!((Object) server instanceof JmxMBeanServer_ standard
                    && (Object) standard.mbsInterceptor instanceof DefaultMBeanServerInterceptor_ interceptor)) {
                throw VM.refuse("the program replaces the platform MBean server, whose own beans have no model");
            }
            interceptor.repository.$lacksJvmBeans = true;
            MBeanServerFactory_.addMBeanServer(server);
            platformMBeanServer = server;
        }
        return platformMBeanServer;
    }
}
