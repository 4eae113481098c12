// expect: deadlock
// release: 21
// why: Joining a virtual thread does not release its monitor, as joining a platform thread does.
public class JoinsVirtualUnderItsMonitor {
    public static void main(String[] args) throws InterruptedException {
        Thread worker = Thread.ofVirtual().unstarted(() -> {
            synchronized (Thread.currentThread()) {
                System.out.println("entered");
            }
        });
        synchronized (worker) {
            worker.start();
            worker.join();
        }
    }
}
