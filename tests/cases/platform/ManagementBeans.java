// expect: output
import java.lang.management.*;
import java.lang.module.ModuleFinder;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReentrantLock;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.management.openmbean.CompositeData;

public class ManagementBeans {
    static final class Gate { }

    public static void main(String[] args) throws Exception {
        deadlockOfMonitorAndLock();

        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        CompositeData heap = (CompositeData) server.getAttribute(new ObjectName("java.lang:type=Memory"), "HeapMemoryUsage");
        System.out.println(heap.getCompositeType().keySet());
        System.out.println(server.queryNames(new ObjectName("*:type=Threading"), null));
        System.out.println(server.getAttribute(new ObjectName("java.lang:type=OperatingSystem"), "Name"));
        System.out.println(ManagementFactory.getRuntimeMXBean().getUptime() >= 0);
        System.out.println(ManagementFactory.getCompilationMXBean().getTotalCompilationTime() >= 0);
        System.out.println(ManagementFactory.getClassLoadingMXBean().getLoadedClassCount() >= 0);

        System.out.println(String.class.getModule().getLayer() == ModuleLayer.boot());
        System.out.println(ModuleLayer.boot().findModule("java.sql").get() == java.sql.Date.class.getModule());
        System.out.println(ModuleLayer.boot().findModule("jdk.incubator.vector"));
        System.out.println(ModuleFinder.ofSystem().findAll().size() > ModuleLayer.boot().modules().size());
    }

    static void deadlockOfMonitorAndLock() throws Exception {
        Gate gate = new Gate();
        ReentrantLock lock = new ReentrantLock();
        CountDownLatch holding = new CountDownLatch(2);
        Thread one = daemon("one", () -> { synchronized (gate) { meet(holding); lock.lock(); } });
        Thread two = daemon("two", () -> { lock.lock(); meet(holding); synchronized (gate) { } });
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        while (!lock.hasQueuedThread(one) || one.getState() != Thread.State.WAITING || two.getState() != Thread.State.BLOCKED
                || threads.findDeadlockedThreads() == null) {
            Thread.sleep(1);
        }
        System.out.println(threads.findMonitorDeadlockedThreads() == null);
        for (ThreadInfo info : threads.getThreadInfo(threads.findDeadlockedThreads(), true, true)) {
            System.out.println(info.getThreadName() + " " + info.getThreadState() + " " + info.getLockInfo().getClassName()
                    + " " + info.getLockOwnerName() + " " + info.isDaemon() + " " + classes(info.getLockedMonitors())
                    + classes(info.getLockedSynchronizers()));
        }
        System.out.println(threads.getThreadInfo(two.getId(), 1).getStackTrace()[0].getFileName());
        System.out.println(threads.getThreadInfo(two.getId()).getStackTrace().length);
        System.out.println(threads.getThreadCpuTime(Long.MAX_VALUE) + " " + (threads.getCurrentThreadCpuTime() >= 0));
        System.out.println(threads.getThreadCount() > threads.getDaemonThreadCount());
        System.out.println(Arrays.stream(threads.dumpAllThreads(false, false)).anyMatch(it -> it.getThreadName().equals("one")));
    }

    static String classes(LockInfo[] locks) {
        return Arrays.stream(locks).map(LockInfo::getClassName).toList().toString();
    }

    static void meet(CountDownLatch latch) {
        latch.countDown();
        while (latch.getCount() > 0) {
            Thread.yield();
        }
    }

    static Thread daemon(String name, Runnable work) {
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }
}
