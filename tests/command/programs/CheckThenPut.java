import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

public class CheckThenPut {
    static final Map<String, Thread> OWNERS = new ConcurrentHashMap<>();

    static void claim() {
        if (!OWNERS.containsKey("door")) {
            assert OWNERS.put("door", Thread.currentThread()) == null;
        }
    }

    public static void main(String[] args) {
        new Thread(CheckThenPut::claim).start();
        claim();
    }
}
