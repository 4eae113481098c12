package patch.java.lang;

import bogorvm.runtime.Tests;
import bogorvm.runtime.Threads;
import bogorvm.runtime.VM;

/**
 * Before Java 19 a group lists its threads under its monitor, in an order that would tell equal states apart. That is
 * left out until the program uses a group in a way that could show it.
 */
public final class ThreadGroup_ {
    private ThreadGroup_ parent;

    private ThreadGroup_() { }

    public native void $init();

    native void addUnstarted$original();

    void addUnstarted$before19() {
        if (VM.showsThreadExit()) {
            addUnstarted$original();
        }
    }

    native void add$original(Thread thread);

    void add$before19(Thread thread) {
        if (VM.showsThreadExit()) {
            add$original(thread);
        }
    }

    /** Adds a thread that the JVM has made itself. */
    public native void attach(Thread thread);

    public void attach$before19(Thread thread) {
        add$original(thread);
    }

    public void attach$since19(Thread thread) { }

    /** Where the JDK would print the exception, the program has failed. */
    public void uncaughtException(Thread thread, Throwable exception) {
        Thread.UncaughtExceptionHandler handler =
                parent != null ? (ThreadGroup) (Object) parent : Thread.getDefaultUncaughtExceptionHandler();
        if (handler != null) {
            handler.uncaughtException(thread, exception);
            return;
        } else if (Tests.excuses(exception)) {
            return;
        }
        Threads.fail(exception);
        System.err.print("Exception in thread \"" + thread.getName() + "\" ");
        exception.printStackTrace();
    }
}
