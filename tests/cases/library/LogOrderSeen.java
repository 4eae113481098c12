// expect: assertion
// why: A handler that reads sequence numbers sees records arrive out of order.
import java.util.logging.*;

public class LogOrderSeen {
    public static void main(String[] args) throws Exception {
        Logger log = Logger.getLogger("audit");
        log.addHandler(new StreamHandler() {
            private long last = -1;

            @Override
            public synchronized void publish(LogRecord record) {
                assert record.getSequenceNumber() >= last; // <- here
                last = record.getSequenceNumber();
            }
        });
        new Thread(() -> log.info("one")).start();
        log.info("two");
    }
}
