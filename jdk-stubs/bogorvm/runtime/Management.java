package bogorvm.runtime;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryUsage;
import java.lang.management.PlatformLoggingMXBean;
import java.lang.management.PlatformManagedObject;
import java.util.ArrayList;
import java.util.List;
import javax.management.JMException;
import javax.management.MBeanServer;

/** What the JVM's management beans have in common. Whatever would tell equal states apart is not counted. */
public final class Management {
    private Management() { }

    /** Those of a JVM that runs the program as it is checked. */
    public static native String[] arguments();

    /** For each figure that a real JVM would measure. */
    public static long unmeasured() {
        Library.assume("the management beans count no classes, collections, CPU time, load, files or memory in use");
        return 0;
    }

    /** Of the heap, or of the memory beside it. That has no maximum. */
    public static MemoryUsage usage(boolean isHeap) {
        long size = isHeap ? Runtime.getRuntime().totalMemory() : 0;
        return new MemoryUsage(size, unmeasured(), size, isHeap ? size : -1);
    }

    public static void registerBeans(MBeanServer server) {
        Library.assume("the platform MBean server has no beans for diagnostic commands or the flight recorder");
        List<PlatformManagedObject> beans = new ArrayList<>(List.of(
                ManagementFactory.getClassLoadingMXBean(),
                ManagementFactory.getCompilationMXBean(),
                ManagementFactory.getMemoryMXBean(),
                ManagementFactory.getOperatingSystemMXBean(),
                ManagementFactory.getRuntimeMXBean(),
                ManagementFactory.getThreadMXBean(),
                ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class),
                ManagementFactory.getPlatformMXBean(PlatformLoggingMXBean.class)));
        beans.addAll(ManagementFactory.getMemoryPoolMXBeans());
        beans.addAll(ManagementFactory.getGarbageCollectorMXBeans());
        beans.addAll(ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class));
        try {
            for (PlatformManagedObject bean : beans) {
                server.registerMBean(bean, bean.getObjectName());
            }
        } catch (JMException failure) {
            throw VM.refuse("this JDK does not fit the checker's models: " + failure);
        }
    }
}
