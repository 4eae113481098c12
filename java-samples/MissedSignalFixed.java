// expect: verified
// flags: --races error
// why: A flag remembers the signal, and the waiter tests it under the lock.
public class MissedSignalFixed {
    static final Object lock = new Object();
    static boolean done;

    static void signal() {
        synchronized (lock) {
            done = true;
            lock.notifyAll();
        }
    }

    public static void main(String[] args) throws InterruptedException {
        new Thread(() -> signal(), "worker").start();
        synchronized (lock) {
            while (!done) {
                lock.wait();
            }
        }
    }
}
