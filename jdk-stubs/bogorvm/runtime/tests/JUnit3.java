package bogorvm.runtime.tests;

import bogorvm.runtime.Tests;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import junit.extensions.TestDecorator;
import junit.framework.AssertionFailedError;
import junit.framework.Test;
import junit.framework.TestCase;
import junit.framework.TestResult;
import junit.framework.TestSuite;

/** Runs one method of a {@code TestCase}, inside the decorators that its class's {@code suite} puts around it. */
final class JUnit3 extends TestResult {
    private final Target target;
    private final List<TestCase> wanted = new ArrayList<>();
    /** For each of those, the outermost decorator, or else the case itself. */
    private final List<Test> starts = new ArrayList<>();
    private TestCase current;

    private JUnit3(Target target) {
        this.target = target;
    }

    public static void main(String[] words) throws ReflectiveOperationException {
        new JUnit3(new Target(words)).runTarget();
    }

    private void runTarget() throws IllegalAccessException {
        try {
            collect((Test) Tests.open(target.type.getMethod("suite")).invoke(null), null);
        } catch (InvocationTargetException wrapper) {
            Tests.fail(wrapper.getCause());
        } catch (NoSuchMethodException usual) {
            // The class's own tests follow.
        }
        if (wanted.isEmpty()) {
            collect(new TestSuite(target.type), null);
        }
        for (int i = 0; i < wanted.size(); i++) {
            current = wanted.get(i);
            if (target.isListing()) {
                target.list(Integer.toString(i), current.getName());
            } else if (target.wants(i)) {
                starts.get(i).run(this);
            }
        }
        target.end("JUnit");
    }

    private void collect(Test test, Test decorator) {
        if (test instanceof TestSuite suite) {
            for (Test each : Collections.list(suite.tests())) {
                collect(each, decorator);
            }
        } else if (test instanceof TestDecorator inner) {
            collect(inner.getTest(), decorator == null ? inner : decorator);
        } else if (test instanceof TestCase it && it.getClass() == target.type && target.isNamedBy(it.getName())) {
            wanted.add(it);
            starts.add(decorator == null ? it : decorator);
        }
    }

    @Override
    protected void run(TestCase test) {
        if (test == current) {
            super.run(test);
            target.finished();
        }
    }

    public void addError(Test test, Throwable exception) {
        Tests.fail(exception);
    }

    public void addFailure(Test test, AssertionFailedError failure) {
        Tests.fail((Throwable) (Object) failure);
    }
}
