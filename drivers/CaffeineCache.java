import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.concurrent.atomic.AtomicInteger;

/** Two threads miss the same key of a bounded cache. It is loaded once, and upkeep in the common pool keeps the bound. */
public class CaffeineCache {
    public static void main(String[] args) throws InterruptedException {
        AtomicInteger loads = new AtomicInteger();
        Cache<String, Integer> cache = Caffeine.newBuilder().maximumSize(1).build();
        Runnable read = () -> {
            int value = cache.get("a", key -> loads.incrementAndGet());
            assert value == 1 : "loaded twice";
        };

        Thread other = new Thread(read);
        other.start();
        read.run();
        other.join();

        cache.put("b", 0);
        cache.cleanUp();
        assert loads.get() == 1;
        assert cache.estimatedSize() == 1 : "nothing was evicted";
    }
}
