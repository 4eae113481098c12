// expect: assertion

/** A thread takes its own monitor as it ends, which its starter or a joiner may hold. It can be seen BLOCKED. */
public class BlockedAtThreadEnd {
    static boolean blocked;

    public static void main(String[] args) throws Throwable {
        // A real JVM needs some rounds; the checker needs one.
        for (int round = Integer.getInteger("rounds", 1); round > 0; round--) {
            Thread worker = new Thread(() -> { });
            Thread observer = new Thread(() -> {
                for (Thread.State state; (state = worker.getState()) != Thread.State.TERMINATED; ) {
                    blocked |= state == Thread.State.BLOCKED;
                }
            });
            observer.start();
            worker.start();
            worker.join();
            observer.join();
            assert !blocked;
        }
    }
}
