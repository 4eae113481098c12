// expect: verified
// why: a thread that is inside a system call shows as runnable, whatever other threads do with files.
import java.io.File;

public class NoThreadBlocksOnFiles {
    static volatile boolean isDone;

    public static void main(String[] args) {
        File folder = new File("shared");
        Thread watched = new Thread(() -> {
            folder.mkdir();
            isDone = true;
        });
        watched.start();
        folder.mkdir();
        // A thread that ends can wait for its own monitor.
        assert watched.getState() != Thread.State.BLOCKED || isDone;
    }
}
