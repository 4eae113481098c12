// expect: verified
// assumes: weak
// does not assume: finalizers
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;

/** A fence, a soft reference and a thread local each keep an object alive. A phantom reference does not. */
public class GcKeepsReachable {
    static final ThreadLocal<Object> LOCAL = ThreadLocal.withInitial(Object::new);

    public static void main(String[] args) throws Exception {
        Object fenced = new Object();
        SoftReference<Object> soft = new SoftReference<>(new Object());
        Reference<?>[] kept = {
            new WeakReference<>(fenced), new WeakReference<>(soft.get()), new WeakReference<>(LOCAL.get()), soft,
        };
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        PhantomReference<Object> phantom = new PhantomReference<>(new Object(), queue);
        System.gc();
        for (Reference<?> reference : kept) {
            assert reference.get() != null;
        }
        assert queue.remove() == phantom;
        Reference.reachabilityFence(fenced);
    }
}
