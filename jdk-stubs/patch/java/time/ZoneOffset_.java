package patch.java.time;

import bogorvm.runtime.Library;
import bogorvm.runtime.WarmUp;
import java.time.ZoneOffset;

public final class ZoneOffset_ {
    private static final int CACHED_STEP = 15 * 60;

    private ZoneOffset_() { }

    static native ZoneOffset ofTotalSeconds$original(int seconds);

    public static ZoneOffset ofTotalSeconds(int seconds) {
        ZoneOffset offset = ofTotalSeconds$original(seconds);
        if (seconds != 0 && seconds % CACHED_STEP == 0) {
            Library.warmUp(WarmUp.ZONE, offset.getId());
        }
        return offset;
    }
}
