package patch.org.junit.jupiter.engine.extension;

import bogorvm.runtime.tests.Timeouts;
import org.junit.jupiter.api.extension.InvocationInterceptor.Invocation;

final class SameThreadTimeoutInvocation_ {
    private Invocation delegate;

    public Object proceed$model() throws Throwable {
        Timeouts.assume();
        return delegate.proceed();
    }
}
