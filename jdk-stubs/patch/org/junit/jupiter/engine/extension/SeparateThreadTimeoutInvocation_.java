package patch.org.junit.jupiter.engine.extension;

import bogorvm.runtime.tests.Timeouts;
import org.junit.jupiter.api.extension.InvocationInterceptor.Invocation;

final class SeparateThreadTimeoutInvocation_ {
    private Invocation delegate;

    public Object proceed$model() throws Throwable {
        return Timeouts.inThread("junit-timeout-thread-1", false, Timeouts.of(delegate));
    }
}
