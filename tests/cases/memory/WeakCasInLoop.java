// expect: verified
// flags: --livelocks
// why: A weak compare-and-set does not fail for ever.
import java.util.concurrent.atomic.AtomicInteger;

public class WeakCasInLoop {
    public static void main(String[] args) {
        AtomicInteger count = new AtomicInteger();
        while (!count.weakCompareAndSetPlain(0, 1)) {
            Thread.onSpinWait();
        }
        assert count.get() == 1;
    }
}
