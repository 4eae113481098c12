// expect: verified
// why: Each mail is sent once, whichever worker of the cached pool takes it.
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

public class CachedPoolMailer {
    public static void main(String[] args) throws Exception {
        Queue<String> sent = new ConcurrentLinkedQueue<>();
        ExecutorService pool = Executors.newCachedThreadPool();
        Future<?> first = pool.submit(() -> sent.add("welcome"));
        first.get();
        pool.submit(() -> sent.add("invoice")).get();
        pool.shutdown();
        assert List.copyOf(sent).equals(List.of("welcome", "invoice"));
    }
}
