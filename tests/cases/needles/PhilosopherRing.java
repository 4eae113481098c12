// expect: deadlock
// args: 10
// why: every philosopher can take the left fork before any takes the right one.

// Argument: the number of philosophers.
public class PhilosopherRing {
    static final class Fork {
        int meals;
    }

    static void dine(Fork left, Fork right) {
        synchronized (left) {
            synchronized (right) { // <- here
                left.meals++;
                right.meals++;
            }
        }
    }

    public static void main(String[] args) {
        Fork[] forks = new Fork[Integer.parseInt(args[0])];
        for (int i = 0; i < forks.length; i++) {
            forks[i] = new Fork();
        }
        for (int i = 0; i < forks.length; i++) {
            Fork left = forks[i];
            Fork right = forks[(i + 1) % forks.length];
            new Thread(() -> dine(left, right)).start();
        }
    }
}
