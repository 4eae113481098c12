// expect: output
// why: The default configuration prints to System.err, and handlers are closed at exit.
import java.io.*;
import java.util.*;
import java.util.logging.*;

public class DefaultLogging {
    public static void main(String[] args) throws Exception {
        Locale.setDefault(Locale.US);
        System.setProperty("java.util.logging.SimpleFormatter.format", "%4$s %2$s: %5$s%n");
        ByteArrayOutputStream captured = new ByteArrayOutputStream();
        System.setErr(new PrintStream(captured, true));
        Logger log = Logger.getLogger("orders");
        log.fine("hidden");
        log.log(Level.WARNING, "{0} left", 1200);
        System.getLogger("stock").log(System.Logger.Level.ERROR, "out of {0}", "tea");
        System.out.print(captured);
        LogRecord first = new LogRecord(Level.INFO, "a");
        System.out.println(new LogRecord(Level.INFO, "b").getSequenceNumber() - first.getSequenceNumber());
        Logger.getGlobal().addHandler(new StreamHandler() {
            @Override
            public void close() {
                System.out.println("closed at exit");
            }
        });
    }
}
