import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Never ends, in the way that its first argument names. With a second, it starts a thread before that. */
public class Endless {
    static volatile long counter;

    static void count() {
        while (true) counter++;
    }

    static int recurse(int depth) {
        return recurse(depth + 1) + 1;
    }

    static void waitDeepDown(int depth) {
        if (depth > 0) waitDeepDown(depth - 1);
        while (true) LockSupport.park();
    }

    public static void main(String[] args) throws InterruptedException {
        if (args.length > 1) new Thread(() -> { }).start();
        switch (args[0]) {
            case "count" -> {
                new Thread(Endless::count).start();
                count();
            }
            case "compute" -> {
                for (long i = 0; ; i++) counter = i;
            }
            case "overwrite" -> {
                long[] table = new long[100_000];
                new Thread(() -> { }).start();
                for (long round = 0; ; round++) java.util.Arrays.fill(table, round);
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
            case "array" -> counter = new long[Integer.MAX_VALUE - 8].length;
            case "recurse" -> recurse(0);
            case "print" -> {
                String page = "again ".repeat(2000);
                while (true) System.out.println(page);
            }
            case "relay" -> {
                while (true) {
                    Thread runner = new Thread(() -> { });
                    runner.start();
                    runner.join();
                }
            }
            case "stacks" -> {
                while (true) {
                    new Thread(() -> waitDeepDown(15_000)).start();
                    Thread.sleep(2000);
                }
            }
            default -> {
                for (int phase = 0; ; phase = (phase + 1) % 7) counter = phase;
            }
        }
    }
}
