// expect: assertion
// why: An increment is a read and then a write, even of a volatile field, so both threads can read 0.
public class LostUpdate {
    static volatile int count;

    static void increment() {
        count++;
    }

    public static void main(String[] args) throws InterruptedException {
        Thread first = new Thread(() -> increment(), "first");
        Thread second = new Thread(() -> increment(), "second");
        first.start();
        second.start();
        first.join();
        second.join();
        assert count == 2 : "an increment was lost"; // <- here
    }
}
