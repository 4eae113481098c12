// expect: verified
// args: 1000 linked
// why: only one thread uses the collection at a time, so there is one schedule, and its cost should grow with the items.
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingQueue;

// Arguments: items, the kind of collection, and anything more to have main fill it after a thread has come and gone.
public class SafeFill {
    public static void main(String[] args) throws InterruptedException {
        int items = Integer.parseInt(args[0]);
        Collection<Integer> collection = create(args[1]);
        Runnable fill = () -> {
            for (int i = 0; i < items; i++) {
                collection.add(i);
            }
        };
        Thread thread = new Thread(args.length > 2 ? () -> {} : fill);
        thread.start();
        thread.join();
        if (args.length > 2) {
            fill.run();
        }
        assert collection.size() == items;
    }

    private static Collection<Integer> create(String kind) {
        switch (kind) {
            case "list":
                return Collections.synchronizedList(new ArrayList<>());
            case "map":
                return ConcurrentHashMap.newKeySet();
            case "linked":
                return new ConcurrentLinkedQueue<>();
            case "blocking":
                return new LinkedBlockingQueue<>();
            default:
                throw new IllegalArgumentException(kind);
        }
    }
}
