import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.LoggerContext;

/** One thread refreshes the loggers of a context while another creates a new one. */
public class Log4jRefresh {
    public static void main(String[] args) throws Exception {
        LoggerContext context = (LoggerContext) LogManager.getContext(false);
        Object first = context.getLogger("shop.cart");
        Thread creator = new Thread(() -> context.getLogger("shop.till"));
        creator.start();
        context.updateLoggers();
        creator.join();
        assert context.getLogger("shop.cart") == first;
    }
}
