package patch.java.lang.ref;

import bogorvm.runtime.Collector;
import java.lang.ref.Reference;

public final class ReferenceQueue_ {
    /** Set if this is the queue of a Cleaner whose thread starts only when it has work. */
    public Collector.CleanerThread $cleaner;

    private ReferenceQueue_() { }

    public native boolean enqueue(Reference<?> reference);
}
