// expect: assertion
// why: The map is filled before it is shared, but the field that shares it is plain, and so are the map's own.
import java.util.HashMap;
import java.util.Map;

public class LazyMapIsHalfBuilt {
    static Map<String, Integer> ports;

    public static void main(String[] args) {
        new Thread(() -> ports = new HashMap<>(Map.of("http", 80))).start();
        Map<String, Integer> seen = ports;
        assert seen == null || seen.containsKey("http"); // <- here
    }
}
