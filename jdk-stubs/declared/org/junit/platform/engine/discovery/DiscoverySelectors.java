package org.junit.platform.engine.discovery;

import java.lang.reflect.Method;
import java.util.List;

public class DiscoverySelectors {
    public static native MethodSelector selectMethod(Class<?> type, Method method);

    public static native NestedMethodSelector selectNestedMethod(List<Class<?>> outer, Class<?> type, Method method);

    public static native UniqueIdSelector selectUniqueId(String id);
}
