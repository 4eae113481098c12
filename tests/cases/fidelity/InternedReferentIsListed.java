// expect: verified
// assumes: interned strings are never collected
// why: a JVM's pool holds its strings weakly, so there the assertion fails.
import java.lang.ref.WeakReference;

public class InternedReferentIsListed {
    public static void main(String[] args) {
        WeakReference<String> reference = new WeakReference<>(("key" + args.length).intern());
        System.gc();
        assert reference.get() != null;
    }
}
