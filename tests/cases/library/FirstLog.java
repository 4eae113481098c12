// expect: verified
// why: Two threads are the first to log.
import java.util.logging.*;

public class FirstLog {
    static class Holder {
        static final Logger LOG = Logger.getLogger("work");
    }

    static void work(int id) {
        Holder.LOG.fine(() -> "hidden " + id);
        Holder.LOG.info("shown " + id);
        Holder.LOG.log(Level.WARNING, "with {0}", id);
    }

    public static void main(String[] args) throws Exception {
        Thread other = new Thread(() -> work(1));
        other.start();
        work(2);
        other.join();
    }
}
