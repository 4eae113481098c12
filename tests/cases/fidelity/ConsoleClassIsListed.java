// expect: verified
// assumes: are of other classes
import java.io.PrintStream;

public class ConsoleClassIsListed {
    public static void main(String[] args) throws Exception {
        assert System.out.getClass() != PrintStream.class;
    }
}
