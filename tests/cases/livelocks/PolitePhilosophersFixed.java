// expect: verified
// flags: --livelocks
// why: whoever gets the fork finds the knife free, so the other spins only until that thread has run.

import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

public class PolitePhilosophersFixed {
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
        dine(fork, knife);
    }
}
