import java.util.ArrayList;
import java.util.List;

/** Never ends, in the way that its argument names. */
public class Endless {
    static volatile long counter;

    static void count() {
        while (true) counter++;
    }

    public static void main(String[] args) {
        switch (args[0]) {
            case "count" -> {
                new Thread(Endless::count).start();
                count();
            }
            case "compute" -> {
                for (long i = 0; ; i++) counter = i;
            }
            case "hoard" -> {
                List<long[]> hoard = new ArrayList<>();
                while (true) hoard.add(new long[1000]);
            }
            case "spawn" -> {
                Object gate = new Object();
                synchronized (gate) {
                    while (true) new Thread(() -> { synchronized (gate) { } }).start();
                }
            }
            default -> {
                for (int phase = 0; ; phase = (phase + 1) % 7) counter = phase;
            }
        }
    }
}
