package patch.java.lang;

import bogorvm.runtime.Logging;

public final class Runtime_ {
    private Runtime_() { }

    public native void addShutdownHook$original(Thread hook);

    public void addShutdownHook(Thread hook) {
        boolean closesLogs = hook != null && hook.getClass().getName().equals("java.util.logging.LogManager$Cleaner");
        if (!closesLogs) {
            Logging.stopDeferring();
        }
        if (!closesLogs || !Logging.defersCleaner(hook)) {
            addShutdownHook$original(hook);
        }
    }
}
