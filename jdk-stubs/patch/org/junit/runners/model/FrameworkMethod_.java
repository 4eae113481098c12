package patch.org.junit.runners.model;

import bogorvm.runtime.tests.Target;
import java.lang.annotation.Annotation;

final class FrameworkMethod_ {
    private native Annotation getAnnotation$original(Class<?> type);

    public Annotation getAnnotation$model(Class<?> type) {
        return Target.ignoresConditions && type.getName().equals("org.junit.Ignore") ? null : getAnnotation$original(type);
    }
}
