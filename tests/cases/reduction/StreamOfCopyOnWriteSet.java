// expect: assertion
// why: the set's stream reads its list's array without calling any public method of the list
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;

public class StreamOfCopyOnWriteSet {
    public static void main(String[] args) throws Exception {
        Set<String> listeners = new CopyOnWriteArraySet<>(Set.of("a"));
        new Thread(() -> {
            listeners.remove("a");
            listeners.add("a");
        }).start();
        assert listeners.stream().anyMatch("a"::equals);
    }
}
