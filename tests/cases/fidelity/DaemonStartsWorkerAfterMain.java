// expect: deadlock
import java.util.concurrent.Semaphore;

/** A JVM takes a moment to see that main has ended, and waits for a thread that a daemon starts meanwhile. */
public class DaemonStartsWorkerAfterMain {
    public static void main(String[] args) {
        Thread main = Thread.currentThread();
        Thread stuck = new Thread(new Semaphore(0)::acquireUninterruptibly);
        Thread daemon = new Thread(() -> {
            while (main.isAlive()) {
                Thread.onSpinWait();
            }
            stuck.start();
        });
        daemon.setDaemon(true);
        daemon.start();
    }
}
