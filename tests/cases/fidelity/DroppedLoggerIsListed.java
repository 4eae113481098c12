// expect: verified
// assumes: weak references clear only
import java.util.logging.LogManager;
import java.util.logging.Logger;

public class DroppedLoggerIsListed {
    public static void main(String[] args) throws Exception {
        Logger.getLogger("orders");
        assert LogManager.getLogManager().getLogger("orders") != null;
    }
}
