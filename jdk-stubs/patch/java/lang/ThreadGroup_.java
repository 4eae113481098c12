package patch.java.lang;

import bogorvm.runtime.Threads;
import bogorvm.runtime.VM;

/** Before Java 21 a group lists its threads, in an order that would tell equal states apart. The VM knows them instead. */
public final class ThreadGroup_ {
    private ThreadGroup_ parent;

    private ThreadGroup_() { }

    public native void $init();

    native boolean parentOf(ThreadGroup_ other);

    void addUnstarted$before21() { }

    void add$before21(Thread thread) { }

    public int activeCount$before21() {
        return members(true).length;
    }

    public int enumerate$before21(Thread[] into) {
        return copyMembers(into, true);
    }

    public int enumerate$before21(Thread[] into, boolean recurse) {
        return copyMembers(into, recurse);
    }

    public void interrupt$before21() {
        for (Thread thread : members(true)) {
            thread.interrupt();
        }
    }

    native void destroy$original();

    public void destroy$before19() {
        if (members(true).length > 0) {
            throw new IllegalThreadStateException();
        }
        destroy$original();
    }

    private int copyMembers(Thread[] into, boolean recurse) {
        Thread[] members = members(recurse);
        int count = Math.min(members.length, into.length);
        System.arraycopy(members, 0, into, 0, count);
        return count;
    }

    private Thread[] members(boolean recurse) {
        Thread[] threads = VM.liveThreads();
        int count = 0;
        for (Thread thread : threads) {
            ThreadGroup_ group = ((Thread_) (Object) thread).group;
            if (recurse ? parentOf(group) : group == this) {
                threads[count++] = thread;
            }
        }
        return java.util.Arrays.copyOf(threads, count);
    }

    /** Where the JDK would print the exception, the program has failed. */
    public void uncaughtException(Thread thread, Throwable exception) {
        Thread.UncaughtExceptionHandler handler =
                parent != null ? (ThreadGroup) (Object) parent : Thread.getDefaultUncaughtExceptionHandler();
        if (handler != null) {
            handler.uncaughtException(thread, exception);
            return;
        }
        Threads.fail(exception);
        System.err.print("Exception in thread \"" + thread.getName() + "\" ");
        exception.printStackTrace();
    }
}
