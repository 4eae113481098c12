package patch.jdk.internal.ref;

import bogorvm.runtime.Collector;
import bogorvm.runtime.VM;
import java.lang.ref.Cleaner;
import java.lang.ref.ReferenceQueue;
import java.util.concurrent.ThreadFactory;

public final class CleanerImpl_ {
    private ReferenceQueue<Object> queue;

    private CleanerImpl_() { }

    public native void start$original(Cleaner cleaner, ThreadFactory factory);

    /** Only the application's own factory could tell that the thread starts late. */
    public void start(Cleaner cleaner, ThreadFactory factory) {
        if (factory != null && VM.isApplicationClass(factory.getClass())) {
            start$original(cleaner, factory);
        } else {
            Collector.CleanerThread.register(this, queue);
        }
    }
}
