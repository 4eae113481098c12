// expect: verified
// assumes: ends the thread of a Timer
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.CompletableFuture;

public class DroppedTimerIsListed {
    public static void main(String[] args) throws Exception {
        CompletableFuture<Thread> thread = new CompletableFuture<>();
        new Timer(true).schedule(new TimerTask() {
            @Override
            public void run() {
                thread.complete(Thread.currentThread());
            }
        }, 0);
        assert thread.get().isAlive();
    }
}
