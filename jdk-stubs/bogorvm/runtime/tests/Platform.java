package bogorvm.runtime.tests;

import bogorvm.runtime.Tests;
import java.lang.reflect.Method;
import java.util.Optional;
import org.junit.jupiter.engine.JupiterTestEngine;
import org.junit.platform.engine.EngineExecutionListener;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.UniqueId;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.reporting.ReportEntry;

/**
 * Runs one test of JUnit 5 or 6 on the user's own Jupiter engine. It stands in for the platform's launcher, which builds
 * add only as they start their tests, and which has to match the engine's version.
 */
public final class Platform implements EngineExecutionListener {
    private static Platform running;

    private final Target target;
    private final TestDescriptor root;
    /** The test runs an engine of its own, whose failures need not be the test's. */
    private boolean isNested;
    private TestDescriptor lastDynamic;
    private int reached;

    private Platform(Target target, TestDescriptor root) {
        this.target = target;
        this.root = root;
    }

    public static void main(String[] words) throws Exception {
        Target target = new Target(words);
        PlatformRequest request = new PlatformRequest(selector(target));
        JupiterTestEngine engine = new JupiterTestEngine();
        running = new Platform(target, engine.discover(request, UniqueId.forEngine("junit-jupiter")));
        dropTwin(running.root);
        prune(running.root);
        engine.execute(request.toExecute(running.root, running));
        request.closeStores();
        target.end("JUnit");
    }

    private static Object selector(Target target) {
        if (target.wantsOne()) {
            return DiscoverySelectors.selectUniqueId(target.invocation);
        }
        Method method = target.method();
        if (!target.enclosing.isEmpty()) {
            try {
                return DiscoverySelectors.selectNestedMethod(target.enclosing, target.type, method);
            } catch (NoSuchMethodError before56) {
                // Those releases find the enclosing classes by themselves.
            }
        }
        return DiscoverySelectors.selectMethod(target.type, method);
    }

    /** {@code @ModelCheck} stands for {@code @Test} too, so JUnit finds a parameterized method that has it twice. */
    private static void dropTwin(TestDescriptor node) {
        for (TestDescriptor child : node.getChildren().toArray(new TestDescriptor[0])) {
            if (child.isTest() && node.getChildren().size() > 1) {
                child.removeFromHierarchy();
            } else {
                dropTwin(child);
            }
        }
    }

    /** A launcher does this before it runs anything. Only then does a parameterized class take its tests for a template. */
    private static void prune(TestDescriptor node) {
        node.prune();
        for (TestDescriptor child : node.getChildren().toArray(new TestDescriptor[0])) {
            prune(child);
        }
    }

    /** Whether the engine is to run a test or container. A listing runs only the containers. */
    public static boolean admits(TestDescriptor node) {
        if (running == null) {
            return true;
        }
        TestDescriptor top = node;
        while (top.getParent().isPresent()) {
            top = top.getParent().get();
        }
        running.isNested |= top != running.root;
        if (running.isNested || !node.isTest()) {
            return true;
        } else if (!running.target.isListing()) {
            return running.reached++ >= running.target.leftOut();
        }
        running.target.list(node.getUniqueId().toString(), node.getDisplayName());
        return false;
    }

    /** Nothing undoes a failure that the engine has collected. Reporting it now keeps a teardown that hangs out of the way. */
    public static void collected(Throwable exception) {
        if (running != null && !running.isNested && !(exception instanceof Enough)) {
            Tests.failUnlessAborted(exception);
        }
    }

    public void dynamicTestRegistered(TestDescriptor node) {
        lastDynamic = node;
    }

    public void executionStarted(TestDescriptor node) { }

    public void reportingEntryPublished(TestDescriptor node, ReportEntry entry) { }

    public void executionSkipped(TestDescriptor node, String reason) {
        target.aborted("JUnit skips it: " + reason);
    }

    public void executionFinished(TestDescriptor node, TestExecutionResult result) {
        Optional<Throwable> thrown = result.getThrowable();
        if (thrown.isPresent() && !(thrown.get() instanceof Enough)) {
            target.threw(thrown.get());
        }
        if (node.isTest()) {
            target.finished();
            if (node == lastDynamic && !isNested && (target.wantsFirst() || target.wantsOne())) {
                throw new Enough();
            }
        }
    }

    /** Keeps the engine from making the later invocations, which it would do again at the end of every schedule. */
    private static final class Enough extends RuntimeException {
        private static final long serialVersionUID = 0;

        Enough() {
            super(null, null, true, false);
        }
    }
}
