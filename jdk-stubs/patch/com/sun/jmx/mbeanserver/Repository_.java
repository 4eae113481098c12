package patch.com.sun.jmx.mbeanserver;

import bogorvm.runtime.Management;
import java.util.Set;
import javax.management.DynamicMBean;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.management.QueryExp;

/** Gives the platform server the JVM's beans just before their absence could show. Removal looks its bean up first. */
public final class Repository_ {
    /** Null in any other server's repository. */
    public MBeanServer $platformServer;
    private boolean $hasJvmBeans;

    interface RegistrationContext { }

    native void addMBean$original(DynamicMBean bean, ObjectName name, RegistrationContext context);

    native boolean contains$original(ObjectName name);

    native DynamicMBean retrieve$original(ObjectName name);

    native Set<?> query$original(ObjectName pattern, QueryExp query);

    native String[] getDomains$original();

    native Integer getCount$original();

    public void addMBean(DynamicMBean bean, ObjectName name, RegistrationContext context) {
        requireJvmBeans(name);
        addMBean$original(bean, name, context);
    }

    public boolean contains(ObjectName name) {
        requireJvmBeans(name);
        return contains$original(name);
    }

    public DynamicMBean retrieve(ObjectName name) {
        requireJvmBeans(name);
        return retrieve$original(name);
    }

    public Set<?> query(ObjectName pattern, QueryExp query) {
        requireJvmBeans(pattern);
        return query$original(pattern, query);
    }

    public String[] getDomains() {
        requireJvmBeans(ObjectName.WILDCARD);
        return getDomains$original();
    }

    public Integer getCount() {
        requireJvmBeans(ObjectName.WILDCARD);
        return getCount$original();
    }

    private void requireJvmBeans(ObjectName name) {
        if ($platformServer != null && (name == null || name.isDomainPattern() || isJvmDomain(name.getDomain()))) {
            synchronized (this) {
                // Registering them comes back here.
                if (!$hasJvmBeans) {
                    $hasJvmBeans = true;
                    Management.registerBeans($platformServer);
                }
            }
        }
    }

    private static boolean isJvmDomain(String domain) {
        return domain.startsWith("java.") || domain.startsWith("jdk.") || domain.startsWith("com.sun.management");
    }
}
