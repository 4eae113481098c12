import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Two threads log through whichever backend is on the class path. Each message comes out once, on its own line. */
public class Slf4jLogging {
    public static void main(String[] args) throws InterruptedException {
        ByteArrayOutputStream console = new ByteArrayOutputStream();
        PrintStream stream = new PrintStream(console, true);
        System.setOut(stream);
        System.setErr(stream);
        Logger log = LoggerFactory.getLogger(Slf4jLogging.class);

        Thread other = new Thread(() -> log.info("order {} shipped", 1));
        other.start();
        log.warn("order {} is late", 2);
        other.join();

        String text = console.toString();
        assert text.lines().count() == 2 : text;
        assert text.contains("order 1 shipped\n") && text.contains("order 2 is late\n") : text;
    }
}
