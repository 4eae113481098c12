// expect: assertion
// args: 10
// why: one thread guards the counter with another lock than the rest, so they can change it under its hands.

// Argument: the number of threads, of which one takes the wrong lock.
public class WrongLock {
    static final Object RIGHT = new Object();
    static final Object WRONG = new Object();
    static int counter;

    static void add() {
        synchronized (RIGHT) {
            counter++;
        }
    }

    static void addAndCheck() {
        synchronized (WRONG) {
            int before = counter;
            counter++;
            assert counter == before + 1; // <- here
        }
    }

    public static void main(String[] args) {
        new Thread(WrongLock::addAndCheck).start();
        for (int i = 1; i < Integer.parseInt(args[0]); i++) {
            new Thread(WrongLock::add).start();
        }
    }
}
