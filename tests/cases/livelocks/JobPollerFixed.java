// expect: verified
// flags: --livelocks
// why: DONE is the last status written, and a fair schedule lets the worker write it.

public class JobPollerFixed {
    enum Status { NEW, QUEUED, DONE }

    static volatile Status status = Status.NEW;

    public static void main(String[] args) throws InterruptedException {
        Thread worker = new Thread(() -> status = Status.DONE);
        status = Status.QUEUED;
        worker.start();
        while (status != Status.DONE) {
            Thread.sleep(10);
        }
    }
}
