package patch.org.junit.internal.builders;

import bogorvm.runtime.tests.Target;
import org.junit.runner.Runner;

final class IgnoredBuilder_ {
    private native Runner runnerForClass$original(Class<?> type);

    public Runner runnerForClass$model(Class<?> type) {
        return Target.ignoresConditions ? null : runnerForClass$original(type);
    }
}
