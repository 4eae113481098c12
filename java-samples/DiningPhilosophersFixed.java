// expect: verified
// flags: --races error
// why: Everybody picks up the lower-numbered fork first, so no cycle of waiting can form.
public class DiningPhilosophersFixed {
    static final int SEATS = 3;

    static void dine(Object first, Object second) {
        synchronized (first) {
            synchronized (second) {
                // Eat.
            }
        }
    }

    public static void main(String[] args) {
        Object[] forks = new Object[SEATS];
        for (int i = 0; i < SEATS; i++) {
            forks[i] = new Object();
        }
        for (int seat = 0; seat < SEATS; seat++) {
            int left = seat;
            int right = (seat + 1) % SEATS;
            Object first = forks[Math.min(left, right)];
            Object second = forks[Math.max(left, right)];
            new Thread(() -> dine(first, second), "philosopher-" + seat).start();
        }
    }
}
