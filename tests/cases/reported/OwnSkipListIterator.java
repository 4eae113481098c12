// expect: verified
// flags: --races error
// why: An iterator that one thread keeps to itself may race with the map on purpose.
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;

public class OwnSkipListIterator {
    public static void main(String[] args) {
        Map<Integer, Integer> map = new ConcurrentSkipListMap<>(Map.of(1, 1));
        new Thread(() -> map.remove(1)).start();
        for (int value : map.values()) {
            assert value == 1;
        }
    }
}
