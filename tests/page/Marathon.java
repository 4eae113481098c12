// Fails only after more than 10,000 steps.
public class Marathon {
    static volatile int laps;
    static volatile int lane;

    public static void main(String[] args) throws InterruptedException {
        int rounds = Integer.parseInt(args[0]);
        Thread runner = new Thread(() -> {
            for (int lap = 1; lap <= rounds; lap++) {
                laps = lap;
                lane = lap % 8;
            }
        }, "runner");
        runner.start();
        runner.join();
        assert laps < rounds : "the runner got there";
    }
}
