package patch.com.sun.jmx.mbeanserver;

import javax.management.MBeanServer;

public final class JmxMBeanServer_ {
    public MBeanServer mbsInterceptor;
}
