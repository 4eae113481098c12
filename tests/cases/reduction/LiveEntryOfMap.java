// expect: assertion
// why: a bulk operation gives the map's own node, which shows every later value
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

public class LiveEntryOfMap {
    public static void main(String[] args) throws Exception {
        ConcurrentHashMap<String, Integer> map = new ConcurrentHashMap<>(Map.of("a", 0));
        Map.Entry<String, Integer> entry = map.reduceEntries(Long.MAX_VALUE, (one, other) -> one);
        new Thread(() -> {
            map.put("a", 1);
            map.put("a", 2);
        }).start();
        assert entry.getValue() != 1;
    }
}
