// expect: verified
// release: 21
// until: 23
import java.util.logging.Logger;

/** In these releases the console handler has a private lock, and leaves its monitor alone. */
public class LogBesideHandlersMonitor {
    public static void main(String[] args) throws Exception {
        Logger root = Logger.getLogger("");
        Thread other = new Thread(() -> root.info("logged"));
        synchronized (root.getHandlers()[0]) {
            other.start();
            other.join();
        }
    }
}
