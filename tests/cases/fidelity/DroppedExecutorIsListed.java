// expect: verified
// assumes: ends the thread of a Timer
import java.util.concurrent.Executors;

public class DroppedExecutorIsListed {
    public static void main(String[] args) throws Exception {
        Thread worker = Executors.newSingleThreadExecutor(task -> {
            Thread thread = new Thread(task);
            thread.setDaemon(true);
            return thread;
        }).submit(Thread::currentThread).get();
        assert worker.isAlive();
    }
}
