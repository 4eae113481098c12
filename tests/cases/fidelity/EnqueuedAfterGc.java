// expect: assertion
// why: Another thread enqueues the cleared reference, perhaps after System.gc() has returned.
import java.util.Map;
import java.util.WeakHashMap;

public class EnqueuedAfterGc {
    public static void main(String[] args) {
        Map<Object, String> map = new WeakHashMap<>();
        map.put(new Object(), "value");
        System.gc();
        assert map.isEmpty(); // <- here
    }
}
