/** Fails after one long step, in the way that its argument names. */
public class LongStep {
    static Object last;

    public static void main(String[] args) throws InterruptedException {
        Thread other = new Thread(() -> { });
        other.start();
        other.join();
        if (args[0].equals("garbage")) {
            for (int i = 0; i < 1_000; i++) last = new long[20_000];
        } else {
            for (int i = 0; i < 40_000; i++) last = last == null ? args : null;
            for (int i = 0; i < 3_000; i++) last = new Object();
        }
        throw new IllegalStateException("at last");
    }
}
