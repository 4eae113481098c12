// expect: verified
// flags: --memory-model java --livelocks
// why: A reader that has seen any part of a write also sees that the version has changed.
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** One writer keeps two numbers equal, and readers try again if the version was odd or has changed. */
public class LockFreeSeqlock {
    static final VarHandle VERSION = MethodHandles.arrayElementVarHandle(int[].class);
    static final int[] version = {0};
    static int x, y;

    static void write(int value) {
        VERSION.setOpaque(version, 0, 2 * value - 1); // A weaker mode would do.
        VarHandle.releaseFence();
        x = value;
        y = value;
        VERSION.setRelease(version, 0, 2 * value);
    }

    static void read() {
        while (true) {
            int before = (int) VERSION.getAcquire(version, 0);
            int seenX = x, seenY = y;
            VarHandle.acquireFence();
            if (before % 2 == 0 && (int) VERSION.getOpaque(version, 0) == before) { // A weaker mode would do.
                assert seenX == seenY;
                return;
            }
        }
    }

    public static void main(String[] args) {
        new Thread(LockFreeSeqlock::read, "reader").start();
        write(1);
        write(2);
    }
}
