// expect: livelock
// flags: --livelocks
// why: the block shuts out the only thread that could end the spin.
import bogorvm.Verify;

public class SpinInAtomicBlock {
    static volatile boolean ready;

    public static void main(String[] args) {
        Verify.beginAtomic();
        new Thread(() -> ready = true).start();
        while (!ready) {
            Thread.onSpinWait();
        }
        Verify.endAtomic();
    }
}
