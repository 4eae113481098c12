package patch.java.time.zone;

import bogorvm.runtime.Library;
import bogorvm.runtime.Memo;
import bogorvm.runtime.WarmUp;
import java.time.zone.ZoneRules;
import java.util.Objects;

public final class ZoneRulesProvider_ {
    private ZoneRulesProvider_() { }

    static native ZoneRules getRules$original(String zone, boolean forCaching);

    public static ZoneRules getRules(String zone, boolean forCaching) {
        if (Memo.recall(ZoneRules.class, Objects.requireNonNull(zone, "zoneId")) instanceof ZoneRules known) {
            return known;
        }
        ZoneRules rules = getRules$original(zone, forCaching);
        // A provider whose rules can change gives null to those who would keep them.
        if (forCaching && rules != null) {
            Library.warmUp(WarmUp.ZONE, zone);
            Memo.keep(ZoneRules.class, zone, rules);
        }
        return rules;
    }
}
