package patch.java.util.concurrent;

import bogorvm.runtime.Tests;
import java.util.concurrent.ExecutionException;

/** Only for tests: an assertion that fails in a task counts even if nobody asks for the task's result. */
public class FutureTask_ {
    private native void setException$original(Throwable exception);

    private native Object report$original(int state) throws ExecutionException;

    protected void setException$model(Throwable exception) {
        if (exception instanceof AssertionError && !Tests.excuses(exception)) {
            Tests.keep(exception);
        }
        setException$original(exception);
    }

    private Object report$model(int state) throws ExecutionException {
        try {
            return report$original(state);
        } catch (ExecutionException wrapper) {
            if (wrapper.getCause() instanceof AssertionError) {
                Tests.collect(wrapper.getCause());
            }
            throw wrapper;
        }
    }
}
