// expect: verified
// release: 21
// flags: --por none

public class JoinOfEndedVirtualKeepsFlag {
    public static void main(String[] args) throws Exception {
        Thread task = Thread.startVirtualThread(() -> { });
        task.join();
        Thread.currentThread().interrupt();
        task.join();
        assert Thread.interrupted();
    }
}
