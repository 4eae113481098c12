// expect: assertion
// args: 10
// why: each stage has its own lock, so the reader can run after a first stage and before every second one.

// Argument: the number of threads, of which one reads.
public class TwoStage {
    static final Object FIRST = new Object();
    static final Object SECOND = new Object();
    static int first;
    static int second;

    static void update() {
        synchronized (FIRST) {
            first = 1;
        }
        synchronized (SECOND) {
            second = 2;
        }
    }

    static void read() {
        synchronized (FIRST) {
            if (first == 0) {
                return;
            }
        }
        synchronized (SECOND) {
            assert second == 2 : "read between the stages"; // <- here
        }
    }

    public static void main(String[] args) {
        for (int i = 1; i < Integer.parseInt(args[0]); i++) {
            new Thread(TwoStage::update).start();
        }
        new Thread(TwoStage::read).start();
    }
}
