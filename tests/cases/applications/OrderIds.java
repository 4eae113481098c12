// expect: verified
// why: Random ids differ, and each is logged with the time at which it was made.
import java.time.LocalDate;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

public class OrderIds {
    public static void main(String[] args) throws Exception {
        Map<UUID, String> orders = new ConcurrentHashMap<>();
        Runnable place = () -> orders.put(UUID.randomUUID(), String.format("%s at %s", Thread.currentThread().getName(), LocalDate.now()));
        Thread web = new Thread(place, "web");
        web.start();
        place.run();
        web.join();
        assert orders.size() == 2;
    }
}
