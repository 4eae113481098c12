// expect: verified
// assumes: a run that never ends
// why: the worker waits for work, not for a lock, so this is no deadlock. The report says that the program can loop.
import java.util.concurrent.Semaphore;

public class IdleWorkerBesideTicker {
    static volatile boolean tick;

    public static void main(String[] args) {
        Semaphore work = new Semaphore(0);
        new Thread(work::acquireUninterruptibly).start();
        while (true) {
            tick = !tick;
        }
    }
}
