package patch.java.lang.management;

public final class ThreadInfo_ {
    public ThreadInfo_(Thread thread, int status, Object lock, Thread lockOwner, long blocks, long timeBlocked,
            long waits, long timeWaited, StackTraceElement[] stack, Object[] monitors, int[] depths,
            Object[] synchronisers) { }
}
