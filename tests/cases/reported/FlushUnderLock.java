// expect: deadlock
// why: flush waits for the stream's lock, which printf holds while it calls toString.
public class FlushUnderLock {
    @Override
    public synchronized String toString() {
        return "account";
    }

    public static void main(String[] args) {
        Object account = new FlushUnderLock();
        new Thread(() -> System.out.printf("%s%n", account)).start();
        synchronized (account) {
            System.out.flush();
        }
    }
}
