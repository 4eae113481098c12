/** The worker counts until main wakes, which it cannot while the worker has work to do. */
public class EndlessTicker {
    static volatile boolean stop;
    static long ticks;

    public static void main(String[] args) throws InterruptedException {
        new Thread(() -> {
            while (!stop) {
                ticks++;
            }
        }).start();
        Thread.sleep(2000);
        stop = true;
    }
}
