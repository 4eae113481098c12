package patch.com.sun.jmx.mbeanserver;

import bogorvm.runtime.VM;
import java.util.Set;
import javax.management.DynamicMBean;
import javax.management.ObjectName;
import javax.management.QueryExp;

/** Refuses whatever could show that the platform server lacks the JVM's own beans. Removal looks its bean up first. */
public final class Repository_ {
    public boolean $lacksJvmBeans;

    interface RegistrationContext { }

    native void addMBean$original(DynamicMBean bean, ObjectName name, RegistrationContext context);

    native boolean contains$original(ObjectName name);

    native DynamicMBean retrieve$original(ObjectName name);

    native Set<?> query$original(ObjectName pattern, QueryExp query);

    native String[] getDomains$original();

    native Integer getCount$original();

    public void addMBean(DynamicMBean bean, ObjectName name, RegistrationContext context) {
        refuseJvmBeans(name);
        addMBean$original(bean, name, context);
    }

    public boolean contains(ObjectName name) {
        refuseJvmBeans(name);
        return contains$original(name);
    }

    public DynamicMBean retrieve(ObjectName name) {
        refuseJvmBeans(name);
        return retrieve$original(name);
    }

    public Set<?> query(ObjectName pattern, QueryExp query) {
        refuseJvmBeans(pattern);
        return query$original(pattern, query);
    }

    public String[] getDomains() {
        refuseJvmBeans(ObjectName.WILDCARD);
        return getDomains$original();
    }

    public Integer getCount() {
        refuseJvmBeans(ObjectName.WILDCARD);
        return getCount$original();
    }

    private void refuseJvmBeans(ObjectName name) {
        if ($lacksJvmBeans && (name == null || name.isDomainPattern() || isJvmDomain(name.getDomain()))) {
            throw VM.refuse("the program uses the JVM's own management beans, which have no model");
        }
    }

    private static boolean isJvmDomain(String domain) {
        return domain.startsWith("java.") || domain.startsWith("jdk.") || domain.startsWith("com.sun.management");
    }
}
