package patch.org.junit.platform.engine.support.hierarchical;

import bogorvm.runtime.tests.Platform;
import org.junit.platform.engine.TestDescriptor;

final class NodeTestTask_ {
    private TestDescriptor testDescriptor;

    private native void execute$original();

    public void execute$model() {
        if (Platform.admits(testDescriptor)) {
            execute$original();
        }
    }
}
