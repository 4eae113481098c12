// expect: assertion
// args: 10
// why: the reader must run between the first writer's two writes, before any other writer finishes.

// Argument: the number of threads, of which one reads.
public class Reorder {
    static volatile int low;
    static volatile int high;

    static void write() {
        low = 1;
        high = -1;
    }

    static void read() {
        assert low == 0 || high == -1 : "half of an update"; // <- here
    }

    public static void main(String[] args) {
        for (int i = 1; i < Integer.parseInt(args[0]); i++) {
            new Thread(Reorder::write).start();
        }
        new Thread(Reorder::read).start();
    }
}
