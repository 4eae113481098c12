package patch.java.time.zone;

import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneOffsetTransitionRule;

public final class ZoneRules_ {
    private ZoneOffsetTransitionRule[] lastRules;

    private ZoneRules_() { }

    /** The JDK's version caches each year in a shared map. */
    ZoneOffsetTransition[] findTransitionArray(int year) {
        ZoneOffsetTransition[] transitions = new ZoneOffsetTransition[lastRules.length];
        int count = 0;
        for (ZoneOffsetTransitionRule rule : lastRules) {
            transitions[count++] = rule.createTransition(year);
        }
        return transitions;
    }
}
