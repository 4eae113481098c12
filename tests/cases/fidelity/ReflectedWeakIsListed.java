// expect: verified
// assumes: weak references clear only
import java.lang.ref.WeakReference;

public class ReflectedWeakIsListed {
    public static void main(String[] args) throws Exception {
        assert WeakReference.class.getConstructor(Object.class).newInstance(new Object()).get() != null;
    }
}
