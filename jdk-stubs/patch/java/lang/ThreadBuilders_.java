package patch.java.lang;

import bogorvm.runtime.Library;
import bogorvm.runtime.Scheduler;
import bogorvm.runtime.VM;
import java.util.concurrent.Executor;

final class ThreadBuilders_ {
    private ThreadBuilders_() { }

    static native Thread newVirtualThread$original(Executor scheduler, String name, int characteristics, Runnable task);

    static Thread newVirtualThread(Executor scheduler, String name, int characteristics, Runnable task) {
        long settings = Scheduler.settings();
        Thread thread = newVirtualThread$original(scheduler, name, characteristics, task);
        ((Thread_) (Object) thread).$scheduler = settings;
        return thread;
    }

    static final class BoundVirtualThread {
        private Object interruptLock;

        native String toString$original();

        @Override
        public String toString() {
            Library.assume("the toString of a virtual thread names no carrier");
            return toString$original();
        }

        /** A virtual thread starts without its monitor. */
        public void start() {
            synchronized (interruptLock) {
                if (VM.isStarted((Thread) (Object) this)) {
                    throw new IllegalThreadStateException("Already started");
                }
                ((Thread_) (Object) this).start0();
            }
        }
    }
}
