/** Far too many schedules, of which those with few preemptions are few. */
public class WideRace {
    static volatile int count;

    static void add(int amount) {
        for (int round = 0; round < 12; round++) {
            count += amount;
        }
    }

    public static void main(String[] args) {
        new Thread(() -> add(1)).start();
        new Thread(() -> add(100)).start();
        add(10_000);
    }
}
