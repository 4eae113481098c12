// expect: assertion
// why: The interpreter keeps the object in a local alive, although the local is never read again.
import java.lang.ref.WeakReference;

public class DeadLocalKeepsReferent {
    public static void main(String[] args) {
        Object referent = new Object();
        WeakReference<Object> weak = new WeakReference<>(referent);
        System.gc();
        assert weak.get() == null; // <- here
    }
}
