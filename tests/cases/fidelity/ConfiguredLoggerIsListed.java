// expect: verified
// assumes: weak references clear only in System.gc()
// why: nothing holds the logger strongly, so any collection between the two lines makes the assertion fail.
import java.util.logging.Level;
import java.util.logging.Logger;

public class ConfiguredLoggerIsListed {
    public static void main(String[] args) {
        Logger.getLogger("shop").setLevel(Level.FINE);
        assert Logger.getLogger("shop").getLevel() == Level.FINE;
    }
}
