// expect: assertion
// release: 21
// why: its state is NEW until start has given it a container

public class VirtualAliveButNew {
    public static void main(String[] args) throws Exception {
        Thread task = Thread.ofVirtual().unstarted(() -> { });
        new Thread(() -> {
            assert !task.isAlive() || task.getState() != Thread.State.NEW;
        }).start();
        task.start();
    }
}
