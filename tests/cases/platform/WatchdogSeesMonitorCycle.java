// expect: outcomes
// outcome: 0
// outcome: 2
// why: the daemons may or may not have closed their cycle when main looks.
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;

public class WatchdogSeesMonitorCycle {
    public static void main(String[] args) {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        Object left = new Object(), right = new Object();
        takeBoth(left, right);
        takeBoth(right, left);
        long[] stuck = threads.findMonitorDeadlockedThreads();
        System.out.print(stuck == null ? 0 : stuck.length);
    }

    static void takeBoth(Object first, Object second) {
        Thread thread = new Thread(() -> {
            synchronized (first) {
                synchronized (second) { }
            }
        });
        thread.setDaemon(true);
        thread.start();
    }
}
