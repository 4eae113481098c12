// expect: verified
// why: The console handler asks a record for its caller, so the record still knows it later.
import java.util.ArrayList;
import java.util.List;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

public class KeptLogRecord {
    public static void main(String[] args) {
        List<LogRecord> records = new ArrayList<>();
        Logger log = Logger.getLogger("kept");
        log.setFilter(records::add);
        new Thread(() -> { }).start();
        log.info("started");
        assert "main".equals(records.get(0).getSourceMethodName());
    }
}
