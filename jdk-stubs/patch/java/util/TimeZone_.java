package patch.java.util;

import bogorvm.runtime.Library;
import bogorvm.runtime.WarmUp;
import java.util.TimeZone;

public final class TimeZone_ {
    private TimeZone_() { }

    static native TimeZone getTimeZone$original(String zone, boolean fallBack);

    static native TimeZone setDefaultZone$original();

    static TimeZone getTimeZone(String zone, boolean fallBack) {
        TimeZone found = getTimeZone$original(zone, fallBack);
        if (found != null) {
            Library.warmUp(WarmUp.TIME_ZONE, found.getID());
        }
        return found;
    }

    static TimeZone setDefaultZone() {
        Library.warmUp(WarmUp.DEFAULT_ZONE, "");
        return setDefaultZone$original();
    }

    /** Asked only if the program clears user.timezone. */
    static String getSystemTimeZoneID(String javaHome) {
        return "UTC";
    }

    static String getSystemGMTOffsetID() {
        return "GMT";
    }
}
