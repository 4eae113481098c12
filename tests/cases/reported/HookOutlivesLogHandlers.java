// expect: exception java.lang.ArrayIndexOutOfBoundsException
// why: The log manager's own shutdown hook runs beside the program's, and removes the handlers.
import java.util.logging.Logger;

public class HookOutlivesLogHandlers {
    public static void main(String[] args) {
        Logger root = Logger.getLogger("");
        root.info("started");
        Runtime.getRuntime().addShutdownHook(new Thread(() -> root.getHandlers()[0].flush()));
    }
}
