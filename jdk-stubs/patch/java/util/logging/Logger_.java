package patch.java.util.logging;

import bogorvm.runtime.Logging;
import java.util.logging.ConsoleHandler;
import java.util.logging.Handler;

public final class Logger_ {
    private Logger_() { }

    native void addHandler$original(Handler handler);

    public void addHandler(Handler handler) {
        if (handler.getClass() != ConsoleHandler.class) {
            Logging.needCleaner();
        }
        addHandler$original(handler);
    }
}
