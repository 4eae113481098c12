// expect: verified
// why: merge is atomic on a skip list, and readers of a copy-on-write list see a whole snapshot.
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;

public class Leaderboard {
    public static void main(String[] args) throws Exception {
        Map<String, Integer> scores = new ConcurrentSkipListMap<>();
        List<String> listeners = new CopyOnWriteArrayList<>(List.of("log"));
        Thread rival = new Thread(() -> {
            scores.merge("ann", 2, Integer::sum);
            listeners.add("ui");
        });
        rival.start();
        scores.merge("ann", 3, Integer::sum);
        for (String listener : listeners) assert listener != null;
        rival.join();
        assert scores.get("ann") == 5;
    }
}
