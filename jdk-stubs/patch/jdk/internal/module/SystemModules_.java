package patch.jdk.internal.module;

import java.util.Map;
import java.util.Set;

public interface SystemModules_ {
    Map<String, Set<String>> moduleReads();
}
