// expect: deadlock
// why: printStackTrace holds the stream's lock while it calls getMessage.
public class StackTraceUnderLock extends Exception {
    private static final long serialVersionUID = 1;

    @Override
    public synchronized String getMessage() {
        return "failed";
    }

    public static void main(String[] args) {
        Exception failure = new StackTraceUnderLock();
        new Thread(failure::printStackTrace).start();
        synchronized (failure) {
            System.err.println("giving up");
        }
    }
}
