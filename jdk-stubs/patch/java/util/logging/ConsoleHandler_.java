package patch.java.util.logging;

import bogorvm.runtime.Logging;
import java.util.logging.Handler;
import java.util.logging.LogRecord;

public final class ConsoleHandler_ {
    private ConsoleHandler_() { }

    native void publish$original(LogRecord record);

    native boolean tryUseLock();

    native void unlock();

    /** These releases format with the handler locked, which is a known way to deadlock. */
    public void publish$before25(LogRecord record) {
        Handler self = (Handler) (Object) this;
        if (!Logging.isUnseen(self)) {
            publish$original(record);
        } else if (Logging.handlersHaveLocks() && tryUseLock()) {
            try {
                Logging.print(self, Logging.describe(self, record));
            } finally {
                unlock();
            }
        } else {
            synchronized (this) {
                Logging.print(self, Logging.describe(self, record));
            }
        }
    }

    public void publish$since25(LogRecord record) {
        Handler self = (Handler) (Object) this;
        if (!Logging.isUnseen(self)) {
            publish$original(record);
            return;
        }
        String text = Logging.describe(self, record);
        synchronized (this) {
            Logging.print(self, text);
        }
    }
}
