package patch.java.lang.ref;

import java.lang.ref.ReferenceQueue;

public final class Reference_ {
    public ReferenceQueue<?> queue;
    /** The application made it, perhaps through a WeakHashMap or a Cleaner. */
    public boolean $isOwn;

    private Reference_() { }

    public native void $init(Object referent, ReferenceQueue<?> queue);

    static final class ReferenceHandler {
        /** The Collector starts a thread of its own when there is something to enqueue. */
        public void start() { }
    }
}
