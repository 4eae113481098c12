// expect: verified
// release: 21
// why: The semaphore admits one virtual thread at a time.
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;

public class ThumbnailService {
    static int inside;

    public static void main(String[] args) throws Exception {
        Semaphore decoder = new Semaphore(1);
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            threads.add(Thread.ofVirtual().name("thumbnail-", i).start(() -> {
                decoder.acquireUninterruptibly();
                assert ++inside == 1 && Thread.currentThread().isVirtual();
                inside--;
                decoder.release();
            }));
        }
        for (Thread thread : threads) thread.join(Duration.ofSeconds(5));
        assert inside == 0;
    }
}
