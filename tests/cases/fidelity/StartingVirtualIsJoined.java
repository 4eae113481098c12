// expect: verified
// release: 21

public class StartingVirtualIsJoined {
    public static void main(String[] args) throws Exception {
        Thread task = Thread.ofVirtual().unstarted(() -> { });
        new Thread(task::start).start();
        if (task.isAlive() && task.getState() == Thread.State.NEW) {
            task.join();
            assert !task.isAlive();
        }
    }
}
