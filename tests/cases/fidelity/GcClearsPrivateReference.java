// expect: assertion
import java.lang.ref.WeakReference;

/** Another thread's collection clears a reference that only this thread can reach. */
public class GcClearsPrivateReference {
    public static void main(String[] args) {
        new Thread(System::gc).start();
        WeakReference<Object> weak = new WeakReference<>(new Object());
        if (weak.get() != null) {
            assert weak.get() != null; // <- here
        }
    }
}
