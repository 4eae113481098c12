package patch.com.sun.jmx.interceptor;

import patch.com.sun.jmx.mbeanserver.Repository_;

public final class DefaultMBeanServerInterceptor_ {
    public Repository_ repository;
}
