// expect: deadlock
// release: 21
// why: The end of a virtual thread notifies nobody.
public class AwaitsEndOfVirtual {
    public static void main(String[] args) throws InterruptedException {
        Thread worker = Thread.ofVirtual().unstarted(() -> { });
        synchronized (worker) {
            worker.start();
            worker.wait();
        }
    }
}
