// expect: livelock
// flags: --livelocks
// why: QUEUED can overwrite the DONE of a quick worker, and then main polls for ever.

public class JobPollerBug {
    enum Status { NEW, QUEUED, DONE }

    static volatile Status status = Status.NEW;

    public static void main(String[] args) throws InterruptedException {
        Thread worker = new Thread(() -> status = Status.DONE);
        worker.start();
        status = Status.QUEUED;
        while (status != Status.DONE) {
            Thread.sleep(10);
        }
    }
}
