// expect: unsupported
// why: Outside an initialiser, a handler is no sign that the command is optional, and a proof of the handler would be empty.
import java.io.IOException;

public class CommandIsNeeded {
    public static void main(String[] args) {
        try {
            new ProcessBuilder("true").start();
        } catch (IOException failure) {
            System.err.println(failure);
        }
    }
}
