// expect: verified
// why: A record's time and number are not in the state, so a loop that logs and sleeps comes back to where it was.
import java.util.logging.*;

public class LogInLoop {
    static final Logger LOG = Logger.getLogger("poller");
    static volatile boolean stopped;

    public static void main(String[] args) throws Exception {
        new Thread(() -> stopped = true).start();
        while (!stopped) {
            LOG.info("polling");
            Thread.sleep(10);
        }
    }
}
