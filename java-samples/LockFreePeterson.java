// expect: verified
// flags: --memory-model java --livelocks
// why: Each thread writes its wish and then reads the other's, which takes volatile accesses. Leaving only has to release.
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** Peterson's lock for two threads. */
public class LockFreePeterson {
    static final VarHandle CELL = MethodHandles.arrayElementVarHandle(int[].class);
    static final int[] wants = {0, 0}, yields = {0};
    static int count;

    static void add(int me) {
        CELL.setVolatile(wants, me, 1);
        CELL.setVolatile(yields, 0, me);
        while ((int) CELL.getVolatile(wants, 1 - me) == 1
                && (int) CELL.getVolatile(yields, 0) == me) { // A weaker mode would do.
            Thread.onSpinWait();
        }
        count++;
        CELL.setRelease(wants, me, 0);
    }

    public static void main(String[] args) throws InterruptedException {
        Thread other = new Thread(() -> add(1));
        other.start();
        add(0);
        other.join();
        assert count == 2;
    }
}
