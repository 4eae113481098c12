import org.slf4j.LoggerFactory;

/** Two threads are the first to ask for a logger. In SLF4J 2.0.17, the one that initialises the library can throw. */
public class Slf4jStartup {
    public static void main(String[] args) {
        Runnable greet = () -> LoggerFactory.getLogger("app").info("started");
        new Thread(greet).start();
        greet.run();
    }
}
