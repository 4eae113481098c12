// expect: deadlock
// why: The two threads take the same two locks in opposite orders, so each can hold the one the other needs.
public class Deadlock {
    static final Object lock1 = new Object();
    static final Object lock2 = new Object();

    // Incremented outside any lock, so there is a data race as well.
    static int state;

    public static void main(String[] args) {
        Process1 p1 = new Process1();
        Process2 p2 = new Process2();
        p1.start();
        p2.start();
    }
}

/*
 * On a real JVM this program nearly always ends. It hangs only if one thread
 * is preempted between its two synchronized statements, and the other takes
 * its own first lock just then.
 */

class Process1 extends Thread {
    @Override
    public void run() {
        Deadlock.state++;
        synchronized (Deadlock.lock1) {
            synchronized (Deadlock.lock2) {
            }
        }
    }
}

class Process2 extends Thread {
    @Override
    public void run() {
        Deadlock.state++;
        synchronized (Deadlock.lock2) {
            synchronized (Deadlock.lock1) {
            }
        }
    }
}
