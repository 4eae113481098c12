package bogorvm.runtime;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Shutdown hooks start in the order of their identity hashes, which differs from one run of a JVM to the next. */
@SuppressWarnings("serial")
public final class Hooks extends IdentityHashMap<Thread, Thread> {
    public Hooks(Map<Thread, Thread> registered) {
        super(registered);
    }

    /** Only a program that can tell whether a thread has started can tell one order from a delay in another. */
    @Override
    public Set<Thread> keySet() {
        if (!PoolSupport.watchesLives() && !PoolSupport.watchesStates()) {
            return super.keySet();
        }
        List<Thread> left = new ArrayList<>(super.keySet());
        Set<Thread> ordered = new LinkedHashSet<>();
        while (!left.isEmpty()) {
            ordered.add(left.remove(VM.choose(left.size())));
        }
        return ordered;
    }
}
