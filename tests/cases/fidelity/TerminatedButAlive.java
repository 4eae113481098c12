// expect: assertion

/** HotSpot sets a thread's state to TERMINATED just before the thread stops being alive. */
public class TerminatedButAlive {
    public static void main(String[] args) {
        // A real JVM needs many rounds; the checker needs one.
        for (int round = Integer.getInteger("rounds", 1); round > 0; round--) {
            Thread worker = new Thread(() -> { });
            worker.start();
            while (worker.getState() != Thread.State.TERMINATED) {
                Thread.onSpinWait();
            }
            assert !worker.isAlive();
        }
    }
}
