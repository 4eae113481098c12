// expect: verified
// flags: --races error
// why: The lock makes the read and the write of an increment one step.
public class LostUpdateFixed {
    static int count;

    static synchronized void increment() {
        count++;
    }

    public static void main(String[] args) throws InterruptedException {
        Thread first = new Thread(() -> increment(), "first");
        Thread second = new Thread(() -> increment(), "second");
        first.start();
        second.start();
        first.join();
        second.join();
        assert count == 2 : "an increment was lost";
    }
}
