import java.util.HashMap;
import java.util.Map;

/** The write that matters is inside the JDK, and lies among many that do not. */
public class ChangedWhileIterating {
    static final Map<Integer, Integer> prices = new HashMap<>(Map.of(1, 1, 2, 2));
    static volatile int noise, chatter;

    static void talk() {
        for (int i = 0; i < 12; i++) {
            noise = i;
            chatter = i;
        }
    }

    static void add() {
        prices.put(3, 3);
    }

    public static void main(String[] args) throws InterruptedException {
        Thread other = new Thread(() -> {
            talk();
            add();
            talk();
        });
        other.start();
        prices.forEach((item, price) -> {
            while (item == 1 && other.isAlive()) Thread.yield();
        });
    }
}
