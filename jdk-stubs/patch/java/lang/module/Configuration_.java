package patch.java.lang.module;

import java.lang.module.ModuleFinder;
import java.util.Map;
import java.util.Set;

public final class Configuration_ {
    public Configuration_(ModuleFinder finder, Map<String, Set<String>> reads) { }
}
