// expect: outcomes
// outcome: 0
// outcome: 2
// why: the daemons may or may not have closed their cycle when main looks.
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.concurrent.locks.ReentrantLock;

public class WatchdogSeesLockCycle {
    public static void main(String[] args) {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        ReentrantLock left = new ReentrantLock(), right = new ReentrantLock();
        takeBoth(left, right);
        takeBoth(right, left);
        long[] stuck = threads.findDeadlockedThreads();
        System.out.print(stuck == null ? 0 : stuck.length);
    }

    static void takeBoth(ReentrantLock first, ReentrantLock second) {
        Thread thread = new Thread(() -> {
            first.lock();
            second.lock();
            second.unlock();
            first.unlock();
        });
        thread.setDaemon(true);
        thread.start();
    }
}
