package bogorvm.runtime;

import java.util.ArrayList;
import java.util.List;
import org.junit.runner.notification.RunNotifier;
import org.junit.runners.BlockJUnit4ClassRunner;
import org.junit.runners.model.FrameworkMethod;
import org.junit.runners.model.InitializationError;
import org.junit.runners.model.MultipleFailureException;
import org.junit.runners.model.Statement;

/** Runs one JUnit 4 test, given its class and name, with JUnit's own runner but without its timeouts. */
final class Vintage extends BlockJUnit4ClassRunner {
    private final String name;

    private Vintage(Class<?> type, String name) throws InitializationError {
        super(type);
        this.name = name;
    }

    public static void main(String[] arguments) throws ClassNotFoundException {
        Class<?> type = Class.forName(arguments[0], false, ClassLoader.getSystemClassLoader());
        Throwable abort = null;
        try {
            new Vintage(type, arguments[1]).classBlock(null).evaluate();
        } catch (InitializationError invalid) {
            throw VM.refuse("JUnit would not run this class: " + invalid.getCauses().get(0).getMessage());
        } catch (MultipleFailureException several) {
            for (Throwable exception : several.getFailures()) {
                Tests.failUnlessAborted(exception);
                abort = exception;
            }
        } catch (Throwable exception) {
            Tests.failUnlessAborted(exception);
            abort = exception;
        }
        Tests.end(abort);
    }

    @Override
    protected Statement childrenInvoker(RunNotifier notifier) {
        return new Statement() {
            @Override
            public void evaluate() throws Throwable {
                methodBlock(method()).evaluate();
            }
        };
    }

    private FrameworkMethod method() {
        for (FrameworkMethod method : getChildren()) {
            if (method.getName().equals(name)) {
                return method;
            }
        }
        throw VM.refuse("JUnit does not take " + name + " for a test");
    }

    @Override
    protected boolean isIgnored(FrameworkMethod method) {
        return false;
    }

    @Override
    protected Statement withPotentialTimeout(FrameworkMethod method, Object test, Statement next) {
        return next;
    }

    @Override
    protected List<Object> getTestRules(Object test) {
        return withoutTimeouts(super.getTestRules(test));
    }

    @Override
    protected List<Object> classRules() {
        return withoutTimeouts(super.classRules());
    }

    private static List<Object> withoutTimeouts(List<Object> rules) {
        List<Object> kept = new ArrayList<>();
        for (Object rule : rules) {
            if (!Tests.is(rule, "org.junit.rules.Timeout")) {
                kept.add(rule);
            }
        }
        return kept;
    }
}
