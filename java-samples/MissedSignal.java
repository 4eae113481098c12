// expect: deadlock
// why: A notification that comes before the wait is lost, and the waiter then waits for ever.
public class MissedSignal {
    static final Object lock = new Object();

    static void signal() {
        synchronized (lock) {
            lock.notifyAll();
        }
    }

    public static void main(String[] args) throws InterruptedException {
        new Thread(() -> signal(), "worker").start();
        synchronized (lock) {
            lock.wait(); // <- here
        }
    }
}
