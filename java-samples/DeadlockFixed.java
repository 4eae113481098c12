// expect: verified
// flags: --races error
// why: Both threads take the locks in the same order, and touch the state only while they hold them.
public class DeadlockFixed {
    static final Object lock1 = new Object();
    static final Object lock2 = new Object();
    static int state;

    static final class Process extends Thread {
        @Override
        public void run() {
            synchronized (lock1) {
                synchronized (lock2) {
                    state++;
                }
            }
        }
    }

    public static void main(String[] args) {
        Process p1 = new Process();
        Process p2 = new Process();
        p1.start();
        p2.start();
    }
}
