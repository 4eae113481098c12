import bogorvm.Verify;

/** Fails once the long timeout fires, which the dropped runs must not hide. */
public class DroppedPolls {
    static volatile boolean done;

    public static void main(String[] args) {
        new Thread(() -> {
            java.util.concurrent.locks.LockSupport.parkNanos(5_000_000_000L);
            done = true;
        }).start();
        while (!done) {
            Verify.assume(Verify.chooseBoolean());
        }
        assert false;
    }
}
