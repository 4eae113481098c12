// expect: assertion
// why: a message that arrives after the last poll, while the mailbox is still marked busy, is never handled.

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;

public class StrandedMessage {
    static final Queue<String> MAILBOX = new ConcurrentLinkedQueue<>();
    static final AtomicBoolean BUSY = new AtomicBoolean();
    static int handled;

    static void send(String message) {
        MAILBOX.add(message);
        if (BUSY.compareAndSet(false, true)) {
            while (MAILBOX.poll() != null) {
                handled++;
            }
            BUSY.set(false);
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Thread sender = new Thread(() -> send("ping"));
        sender.start();
        send("pong");
        sender.join();
        assert handled == 2; // <- here
    }
}
