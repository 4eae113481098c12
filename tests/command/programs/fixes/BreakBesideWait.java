// flags: --spurious-wakeups
public class BreakBesideWait {
    static boolean ready, cancelled;

    public static void main(String[] args) throws InterruptedException {
        new Thread(() -> {
            synchronized (BreakBesideWait.class) {
                cancelled = true;
                BreakBesideWait.class.notifyAll();
            }
        }).start();
        synchronized (BreakBesideWait.class) {
            for (int round = 0; round < 1; round++) {
                if (!ready) {
                    if (cancelled) break;
                    BreakBesideWait.class.wait();
                }
                assert ready;
            }
        }
    }
}
