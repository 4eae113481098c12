// expect: verified
// assumes: a thread that has ended can be collected at once
import java.lang.ref.WeakReference;

public class CollectedThreadIsListed {
    public static void main(String[] args) throws Exception {
        Thread thread = new Thread();
        WeakReference<Thread> reference = new WeakReference<>(thread);
        thread.start();
        thread.join();
        thread = null;
        System.gc();
        assert reference.get() == null;
    }
}
