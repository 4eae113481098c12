// expect: deadlock
// until: 17
// why: a new thread gets its id and name in static synchronized methods of Thread.
public class NewThreadLocksItsClass {
    public static void main(String[] args) throws InterruptedException {
        Thread maker = new Thread(() -> new Thread());
        synchronized (Thread.class) {
            maker.start();
            maker.join();
        }
    }
}
