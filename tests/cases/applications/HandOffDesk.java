// expect: verified
// why: Each item passes through the synchronous and the transfer queue exactly once.
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.TransferQueue;

public class HandOffDesk {
    public static void main(String[] args) throws Exception {
        SynchronousQueue<Integer> desk = new SynchronousQueue<>();
        TransferQueue<Integer> back = new LinkedTransferQueue<>();
        Thread clerk = new Thread(() -> {
            try {
                back.transfer(desk.take() + 1);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        });
        clerk.start();
        desk.put(41);
        assert back.take() == 42;
        clerk.join();
    }
}
