// expect: livelock
// flags: --livelocks
// why: both can take their first lock, miss the second and put the first back, in step for ever.

import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

public class PolitePhilosophersBug {
    static void dine(Lock first, Lock second) {
        boolean fed = false;
        while (!fed) {
            if (first.tryLock()) {
                if (second.tryLock()) {
                    fed = true;
                    second.unlock();
                }
                first.unlock();
            }
        }
    }

    public static void main(String[] args) {
        Lock fork = new ReentrantLock();
        Lock knife = new ReentrantLock();
        new Thread(() -> dine(fork, knife)).start();
        dine(knife, fork);
    }
}
