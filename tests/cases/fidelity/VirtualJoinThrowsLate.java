// expect: assertion
// release: 21
// why: the joiner waits on a latch, and looks at its interrupt flag first when it wakes

public class VirtualJoinThrowsLate {
    public static void main(String[] args) throws Exception {
        Thread task = Thread.startVirtualThread(() -> { });
        Thread joiner = new Thread(() -> {
            try {
                task.join();
            } catch (InterruptedException late) {
                assert false;
            }
        });
        joiner.start();
        task.join();
        joiner.interrupt();
    }
}
