import com.google.common.cache.CacheBuilder;
import java.util.concurrent.ConcurrentMap;

/** Two threads compute the same absent key through a cache's map view. Guava 21.0 can deadlock. */
public class GuavaComputeDeadlock {
    public static void main(String[] args) throws InterruptedException {
        ConcurrentMap<String, Integer> map = CacheBuilder.newBuilder().<String, Integer>build().asMap();

        Thread other = new Thread(() -> map.computeIfAbsent("a", key -> 1));
        other.start();
        int value = map.computeIfAbsent("a", key -> 2);
        other.join();

        assert map.get("a") == value;
    }
}
