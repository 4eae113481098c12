package patch.org.junit.platform.engine.support.hierarchical;

import bogorvm.runtime.tests.Platform;

final class ThrowableCollector_ {
    private native void add$original(Throwable exception);

    private void add$model(Throwable exception) {
        Platform.collected(exception);
        add$original(exception);
    }
}
