// expect: deadlock
// why: If every philosopher picks up the left fork, nobody gets a right one.
public class DiningPhilosophers {
    static final int SEATS = 3;

    static void dine(Object first, Object second) {
        synchronized (first) {
            synchronized (second) { // <- here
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
            new Thread(() -> dine(forks[left], forks[right]), "philosopher-" + seat).start();
        }
    }
}
