package patch.java.lang;

import bogorvm.runtime.Hooks;
import java.util.IdentityHashMap;

public final class ApplicationShutdownHooks_ {
    private static IdentityHashMap<Thread, Thread> hooks;

    private ApplicationShutdownHooks_() { }

    static native void runHooks$original();

    static void runHooks() {
        synchronized (ApplicationShutdownHooks_.class) {
            hooks = new Hooks(hooks);
        }
        runHooks$original();
    }
}
