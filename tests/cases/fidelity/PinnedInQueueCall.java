// expect: deadlock
// release: 21
// until: 23
// flags: -Djdk.virtualThreadScheduler.parallelism=1
// why: the first waiter for the lock of the queue has no carrier, because the thread behind it pins the only one
import java.util.concurrent.ArrayBlockingQueue;

public class PinnedInQueueCall {
    public static void main(String[] args) throws Exception {
        ArrayBlockingQueue<String> queue = new ArrayBlockingQueue<>(3);
        Thread plain = Thread.startVirtualThread(() -> queue.add("plain"));
        Thread.startVirtualThread(() -> {
            synchronized (PinnedInQueueCall.class) {
                queue.add("pinned");
            }
        });
        queue.add("main");
        plain.join();
    }
}
