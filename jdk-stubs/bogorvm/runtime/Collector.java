package bogorvm.runtime;

import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import patch.java.lang.Thread_;
import patch.java.lang.ref.ReferenceQueue_;
import patch.java.lang.ref.Reference_;
import patch.jdk.internal.ref.Cleaner_;

/**
 * What follows the clearing of references: one daemon enqueues them, and another runs a cleaner's actions.
 *
 * <p>A JVM has these threads all the time. Here each starts when it first has work, so other programs pay nothing.
 */
public final class Collector {
    /** Up to this many references of one collection are enqueued in every order. */
    private static final int MAX_PERMUTED = 3;

    private static final Object LOCK = new Object();
    private static boolean collectsAnywhere;
    /** On a JVM, its thread keeps each of these alive. */
    private static CleanerThread cleaners;

    private Collector() { }

    /** A whole collection or a partial one. Gives the references that it has cleared. */
    private static native Reference<?>[] clear(boolean isWhole);

    static void construct(Reference_ reference, Object referent, ReferenceQueue<?> queue, boolean isOwn,
            boolean needsCollector) {
        reference.$init(referent, queue);
        reference.$isOwn = isOwn;
        if (needsCollector && !collectsAnywhere) {
            startCollecting();
        }
        Reference.reachabilityFence(referent);
    }

    private static void startCollecting() {
        synchronized (LOCK) {
            if (collectsAnywhere) {
                return;
            }
            collectsAnywhere = true;
        }
        startDaemon("Garbage Collector", () -> {
            while (true) {
                handOver(clear(false));
            }
        });
    }

    static void collect() {
        Loaders.beforeCollection();
        handOver(clear(true));
    }

    /** The collection has ended before its references are enqueued, so its caller may find their queues empty. */
    private static void handOver(Reference<?>[] cleared) {
        int count = 0;
        for (Reference<?> reference : cleared) {
            // References that have no queue, or are in it already, have one of a private subclass.
            Class<?> kind = ((Reference_) (Object) reference).queue.getClass();
            if (kind == ReferenceQueue.class || VM.isApplicationClass(kind)) {
                cleared[count++] = reference;
            }
        }
        if (count > 0) {
            int pending = count;
            startDaemon("Reference Handler", () -> enqueue(cleared, pending));
        }
    }

    private static void enqueue(Reference<?>[] pending, int count) {
        if (count > MAX_PERMUTED) {
            Library.assume("one order in which the references that a collection has cleared are enqueued");
        }
        for (int left = count; left > 0; left--) {
            int next = count > MAX_PERMUTED ? left - 1 : VM.choose(left);
            Reference<?> reference = pending[next];
            pending[next] = pending[left - 1];
            pending[left - 1] = null;
            ReferenceQueue_ queue = (ReferenceQueue_) (Object) ((Reference_) (Object) reference).queue;
            if ((Object) reference instanceof Cleaner_ cleaner) {
                cleaner.clean();
            } else if (queue.enqueue(reference) && queue.$cleaner != null) {
                queue.$cleaner.wake();
            }
        }
    }

    private static void startDaemon(String name, Runnable work) {
        ThreadGroup group = Thread.currentThread().getThreadGroup();
        while (group.getParent() != null) {
            group = group.getParent();
        }
        Thread thread = new Thread(group, work, name, 0, false);
        thread.setDaemon(true);
        thread.start();
    }

    /** The thread of one Cleaner. */
    public static final class CleanerThread implements Runnable {
        private final Object cleaner;
        private final ReferenceQueue<Object> queue;
        private CleanerThread next;
        private boolean hasStarted;

        private CleanerThread(Object cleaner, ReferenceQueue<Object> queue) {
            this.cleaner = cleaner;
            this.queue = queue;
        }

        public static void register(Object cleaner, ReferenceQueue<Object> queue) {
            CleanerThread thread = new CleanerThread(cleaner, queue);
            ((ReferenceQueue_) (Object) queue).$cleaner = thread;
            synchronized (LOCK) {
                thread.next = cleaners;
                cleaners = thread;
            }
        }

        private void wake() {
            synchronized (this) {
                if (hasStarted) {
                    return;
                }
                hasStarted = true;
            }
            startDaemon("Cleaner-0", this);
        }

        @Override
        public void run() {
            Thread.currentThread().setPriority(Thread.MAX_PRIORITY - 2);
            Thread_ me = (Thread_) (Object) Thread.currentThread();
            while (true) {
                // The JDK's thread forgets its thread-local values between actions.
                me.threadLocals = null;
                me.inheritableThreadLocals = null;
                try {
                    ((Cleaner.Cleanable) queue.remove()).clean();
                } catch (Throwable ignored) {
                    // A Cleaner is specified to ignore what its actions throw.
                }
            }
        }
    }
}
