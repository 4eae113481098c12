package bogorvm.runtime;

import java.util.ArrayList;
import java.util.List;
import patch.java.lang.Shutdown_;
import patch.java.lang.Thread_;

/** What a JVM does around a thread's run method. */
public final class Threads {
    /** Bits of a thread's status in JVM TI. */
    private static final int WAITING = 0x10, TIMED_WAITING = 0x20;
    private static final String NO_NATIVE_CODE = "and native code has no model";

    private Threads() { }

    static List<Thread> none() {
        return new ArrayList<>();
    }

    static void run(Thread_ thread) {
        VM.beginThread();
        try {
            thread.run();
        } catch (Throwable exception) {
            handle(thread, exception);
            VM.handled();
        }
        end(thread);
    }

    /** Where the program cannot tell, the VM drops the thread's references in place of the JDK. */
    static void end(Thread_ thread) {
        if (VM.showsThreadExit() || thread.isInScope()) {
            thread.exit();
        }
        VM.endThread();
    }

    static void handle(Thread_ thread, Throwable exception) {
        try {
            thread.dispatchUncaughtException(exception);
        } catch (Throwable fromHandler) {
            fail(fromHandler);
        }
    }

    /** HotSpot marks a thread as waiting before it looks at the timeout, the monitor's owner or the interrupt flag. */
    static void showFailingWait(Object monitor, long millis) throws InterruptedException {
        Thread_ thread = (Thread_) (Object) Thread.currentThread();
        thread.$passingStatus = millis == 0 ? WAITING : TIMED_WAITING;
        thread.$passingStatus = 0;
        monitor.wait(millis);
    }

    /** It also does so before it looks at the permit. */
    static void showPassingPark(boolean isAbsolute, long time) {
        Thread_ thread = (Thread_) (Object) Thread.currentThread();
        thread.$passingStatus = time == 0 ? WAITING : TIMED_WAITING;
        thread.$passingStatus = 0;
        VM.park(isAbsolute, time);
    }

    /** The errors of assertion libraries put their messages together only when they are asked. */
    public static void fail(Throwable exception) {
        // A handler was in the way when a native library failed to load, but it has passed the error on.
        if (exception instanceof UnsatisfiedLinkError
                && String.valueOf(exception.getMessage()).endsWith(NO_NATIVE_CODE)) {
            throw VM.refuse(exception.getMessage());
        }
        VM.uncaught(exception, exception instanceof AssertionError ? exception.getMessage() : null);
    }

    /** Called by a thread that is about to end, if the program can tell that the JVM does not halt with its last one. */
    static void shutDownAfter(Thread ending) {
        Thread destroyer;
        try {
            destroyer = new Destroyer(ending);
        } catch (IllegalThreadStateException destroyed) {
            throw VM.refuse("the end of a program whose main thread group has been destroyed has no model");
        }
        if (VM.showsThreadExit()) {
            VM.setListed(destroyer, false);
        }
        ((Thread_) (Object) destroyer).start0();
    }

    /** The launcher's thread, which attaches to the JVM again once main has ended. */
    private static final class Destroyer extends Thread {
        private final Thread predecessor;

        Destroyer(Thread predecessor) {
            super((ThreadGroup) (Object) Boot.mainGroup, null, "DestroyJavaVM", 0, false);
            this.predecessor = predecessor;
        }

        @Override
        public void run() {
            awaitEnd(predecessor);
            if (VM.showsThreadExit()) {
                Boot.mainGroup.attach(this);
                VM.setListed(this, true);
            }
            for (Thread other; (other = VM.otherForegroundThread()) != null; ) {
                awaitEnd(other);
            }
            Shutdown_.shutdown();
            Shutdown_.halt(0);
        }

        /** The JVM waits without the thread's monitor, and takes no notice of interrupts. */
        private static void awaitEnd(Thread thread) {
            while (true) {
                try {
                    VM.join(thread, 0);
                    return;
                } catch (InterruptedException ignored) {
                    // It waits again.
                }
            }
        }
    }
}
