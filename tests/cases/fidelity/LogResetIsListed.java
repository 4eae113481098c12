// expect: verified
// assumes: loggers being reset
import java.util.logging.Logger;

public class LogResetIsListed {
    public static void main(String[] args) throws Exception {
        Logger root = Logger.getLogger("");
        Thread daemon = new Thread(() -> root.getHandlers()[0].flush());
        daemon.setDaemon(true);
        daemon.start();
    }
}
