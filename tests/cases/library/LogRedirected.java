// expect: verified
// why: The console handler is made at the first message, so it prints to the stream that was set after a thread started.
import java.io.*;
import java.util.logging.*;

public class LogRedirected {
    static final Logger LOG = Logger.getLogger("work");

    public static void main(String[] args) throws Exception {
        Thread quiet = new Thread(() -> LOG.fine("hidden"));
        quiet.start();
        ByteArrayOutputStream captured = new ByteArrayOutputStream();
        System.setErr(new PrintStream(captured, true));
        LOG.info("shown");
        quiet.join();
        assert captured.toString().contains("LogRedirected main\nINFO: shown");
    }
}
