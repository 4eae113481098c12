package patch.java.util.logging;

import bogorvm.runtime.Console;
import bogorvm.runtime.Library;
import bogorvm.runtime.WarmUp;
import java.util.logging.LogManager;

public final class LogManager_ {
    private LogManager_() { }

    static native LogManager getLogManager$original();

    native void initializeGlobalHandlers$original();

    public static LogManager getLogManager() {
        Library.warmUp(WarmUp.LOG_MANAGER, "");
        return getLogManager$original();
    }

    void initializeGlobalHandlers() {
        // The handler keeps the System.err of this moment.
        if (System.err instanceof Console) {
            Library.warmUp(WarmUp.LOG_HANDLERS, "");
        }
        initializeGlobalHandlers$original();
    }

    /** The JDK's version starts a whole file system to join these names. */
    String getConfigurationFileName() {
        String standard = System.getProperty("java.home") + "/conf/logging.properties";
        return System.getProperty("java.util.logging.config.file", standard);
    }
}
