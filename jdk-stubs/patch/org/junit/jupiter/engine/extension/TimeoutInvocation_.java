package patch.org.junit.jupiter.engine.extension;

import bogorvm.runtime.tests.Timeouts;
import org.junit.jupiter.api.extension.InvocationInterceptor.Invocation;

/** Up to JUnit 5.8. */
final class TimeoutInvocation_ {
    private Invocation delegate;

    public Object proceed$model() throws Throwable {
        Timeouts.assume();
        return delegate.proceed();
    }
}
