// expect: assertion
// why: the dump can be taken while the worker is inside its critical section, which is otherwise one step.
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;

public class DumpSeesCriticalSection {
    static final class Guard { }

    static final Guard GUARD = new Guard();

    public static void main(String[] args) throws Exception {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        Thread worker = new Thread(() -> { synchronized (GUARD) { } });
        worker.start();
        ThreadInfo info = threads.getThreadInfo(new long[] {worker.getId()}, true, false)[0];
        boolean holds = info != null && info.getLockedMonitors().length > 0
                && info.getLockedMonitors()[0].getClassName().endsWith("Guard");
        assert !holds; // <- here
    }
}
