// expect: verified
// memory: sc
// assumes: never fails spuriously
// assumes: weaker than volatile
import java.util.concurrent.atomic.AtomicInteger;

public class WeakAtomicsAreListed {
    public static void main(String[] args) throws Exception {
        AtomicInteger cell = new AtomicInteger();
        assert cell.weakCompareAndSetVolatile(0, 1);
        Thread other = new Thread(() -> cell.lazySet(2));
        other.start();
        other.join();
    }
}
