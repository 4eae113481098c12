// expect: outcomes
// flags: --gc-anywhere
// outcome: true true true
// outcome: true false true
// outcome: false true true
// outcome: false false true
// does not assume: weak
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;

/** A collection that nobody asked for may clear either reference without the other, but none to a live object. */
public class GcAnywhereClearsOne {
    static final Object LIVE = new Object();

    public static void main(String[] args) {
        WeakReference<Object> weak = new WeakReference<>(new Object());
        SoftReference<Object> soft = new SoftReference<>(new Object());
        WeakReference<Object> kept = new WeakReference<>(LIVE);
        System.out.println((weak.get() != null) + " " + (soft.get() != null) + " " + (kept.get() != null));
    }
}
