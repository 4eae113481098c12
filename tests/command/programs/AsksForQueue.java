import java.util.concurrent.locks.ReentrantLock;

public class AsksForQueue {
    public static void main(String[] args) {
        ReentrantLock lock = new ReentrantLock();
        new Thread(() -> {
            lock.lock();
            lock.unlock();
        }).start();
        lock.hasQueuedThreads();
    }
}
