// Each thread spins until the other has stopped, and no thread ever writes what they read.
public class BothSpin {
    static volatile boolean a, b;

    public static void main(String[] args) {
        new Thread(() -> { while (!a) { Thread.yield(); } b = true; }, "left").start();
        new Thread(() -> { while (!b) { Thread.yield(); } a = true; }, "right").start();
    }
}
