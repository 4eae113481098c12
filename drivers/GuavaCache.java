import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import java.util.concurrent.atomic.AtomicInteger;

/** Two threads miss the same key of a bounded cache. It is loaded once, and a later key evicts it. */
public class GuavaCache {
    public static void main(String[] args) throws InterruptedException {
        AtomicInteger loads = new AtomicInteger();
        LoadingCache<String, Integer> cache =
                CacheBuilder.newBuilder().maximumSize(1).build(CacheLoader.from(key -> loads.incrementAndGet()));
        Runnable read = () -> {
            int value = cache.getUnchecked("a");
            assert value == 1 : "loaded twice";
        };

        Thread other = new Thread(read);
        other.start();
        read.run();
        other.join();

        cache.put("b", 0);
        assert loads.get() == 1;
        assert cache.getIfPresent("a") == null : "not evicted";
    }
}
