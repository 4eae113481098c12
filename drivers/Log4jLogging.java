import java.io.StringWriter;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.Appender;
import org.apache.logging.log4j.core.Logger;
import org.apache.logging.log4j.core.appender.WriterAppender;
import org.apache.logging.log4j.core.layout.PatternLayout;

/** Two threads log through one appender. Each message comes out once, on its own line. */
public class Log4jLogging {
    public static void main(String[] args) throws InterruptedException {
        StringWriter out = new StringWriter();
        PatternLayout layout = PatternLayout.newBuilder().withPattern("%p %m%n").build();
        Appender appender = WriterAppender.createAppender(layout, null, out, "memory", false, false);
        appender.start();
        Logger log = (Logger) LogManager.getLogger(Log4jLogging.class);
        log.addAppender(appender);
        log.setAdditive(false);
        log.setLevel(Level.INFO);

        Thread other = new Thread(() -> log.info("order {} shipped", 1));
        other.start();
        log.warn("order {} is late", 2);
        other.join();

        String text = out.toString();
        assert text.lines().count() == 2 : text;
        assert text.contains("INFO order 1 shipped\n") && text.contains("WARN order 2 is late\n") : text;
    }
}
