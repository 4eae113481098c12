// expect: verified
// why: the first join needs the monitor, under which the other joiner was notified

public class JoinReturnsAfterJoin {
    public static void main(String[] args) throws Exception {
        Thread task = new Thread(() -> { });
        Thread joiner = new Thread(() -> {
            try {
                task.join();
            } catch (InterruptedException late) {
                assert false;
            }
        });
        task.start();
        joiner.start();
        task.join();
        if (!task.isAlive()) {
            joiner.interrupt();
        }
    }
}
