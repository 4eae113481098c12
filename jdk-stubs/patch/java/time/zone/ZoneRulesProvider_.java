package patch.java.time.zone;

import bogorvm.runtime.Library;
import bogorvm.runtime.WarmUp;
import java.time.zone.ZoneRules;

public final class ZoneRulesProvider_ {
    private ZoneRulesProvider_() { }

    static native ZoneRules getRules$original(String zone, boolean forCaching);

    public static ZoneRules getRules(String zone, boolean forCaching) {
        ZoneRules rules = getRules$original(zone, forCaching);
        Library.warmUp(WarmUp.ZONE, zone);
        return rules;
    }
}
