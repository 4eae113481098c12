// expect: verified
// assumes: before the program calls System.setErr
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.logging.Logger;

public class LateErrorStreamIsListed {
    public static void main(String[] args) throws Exception {
        Thread logger = new Thread(() -> Logger.getGlobal().info("started"));
        logger.start();
        logger.join();
        System.setErr(new PrintStream(new ByteArrayOutputStream()));
    }
}
