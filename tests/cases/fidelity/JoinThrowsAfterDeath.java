// expect: assertion
// why: a thread stops being alive before it notifies its joiners

public class JoinThrowsAfterDeath {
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
        if (!task.isAlive()) {
            joiner.interrupt();
        }
    }
}
