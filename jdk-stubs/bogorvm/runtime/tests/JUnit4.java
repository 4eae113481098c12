package bogorvm.runtime.tests;

import bogorvm.runtime.Tests;
import bogorvm.runtime.VM;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import org.junit.runner.Description;
import org.junit.runner.Request;
import org.junit.runner.Runner;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.manipulation.Filterable;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;
import org.junit.runner.notification.RunNotifier;

/** Runs one JUnit 4 test on the runner that its class asks for. */
final class JUnit4 extends RunListener {
    private final Target target;
    /** JUnit has found a fault in the class, which it reports as a test that fails. */
    private final boolean isInvalid;

    private JUnit4(Target target, boolean isInvalid) {
        this.target = target;
        this.isInvalid = isInvalid;
    }

    public static void main(String[] words) throws ClassNotFoundException {
        Target target = new Target(words);
        Runner runner = Request.aClass(target.type).getRunner();
        boolean isInvalid = Tests.is(runner, "org.junit.internal.runners.ErrorReportingRunner");
        List<Description> named = new ArrayList<>(), wanted = new ArrayList<>();
        int tests = collect(target, runner.getDescription(), false, named);
        // No filter can tell invocations with equal names apart.
        boolean areDistinct = new HashSet<>(named).size() == named.size();
        for (int i = 0; i < named.size(); i++) {
            if (target.isListing() && areDistinct) {
                target.list(Integer.toString(i), named.get(i).getMethodName());
            } else if (target.wants(i)) {
                wanted.add(named.get(i));
            }
        }
        if (!target.isListing() && (isInvalid || !wanted.isEmpty())) {
            if (!isInvalid && tests > 1) {
                narrow(runner, wanted);
            }
            RunNotifier notifier = new RunNotifier();
            notifier.addListener(new JUnit4(target, isInvalid));
            runner.run(notifier);
        }
        target.end("JUnit");
    }

    /** Gives the number of all tests. Some runners name only the group of a method's invocations after it. */
    private static int collect(Target target, Description node, boolean isInGroup, List<Description> wanted) {
        if (node.isTest()) {
            if (isInGroup || target.isNamedBy(node.getMethodName())) {
                wanted.add(node);
            }
            return 1;
        }
        int tests = 0;
        for (Description child : node.getChildren()) {
            tests += collect(target, child, node.getDisplayName().equals(target.name), wanted);
        }
        return tests;
    }

    private static void narrow(Runner runner, List<Description> wanted) {
        if (!(runner instanceof Filterable filterable)) {
            throw VM.refuse("the runner " + runner.getClass().getName() + " cannot run one test by itself");
        }
        filterable.filter(new Only(wanted));
    }

    public void testFinished(Description test) {
        target.finished();
    }

    public void testIgnored(Description test) {
        target.aborted("JUnit ignores it");
    }

    public void testFailure(Failure failure) {
        if (isInvalid) {
            String reason = Tests.reasonOf(failure.getException());
            throw VM.refuse("JUnit would not run this class: " + reason.replaceAll("\\s+", " "));
        }
        Tests.fail(failure.getException());
    }

    public void testAssumptionFailure(Failure failure) {
        target.aborted(Tests.reasonOf(failure.getException()));
    }

    private static final class Only extends Filter {
        private final List<Description> wanted;

        Only(List<Description> wanted) {
            this.wanted = wanted;
        }

        public boolean shouldRun(Description node) {
            for (Description child : node.getChildren()) {
                if (shouldRun(child)) {
                    return true;
                }
            }
            return wanted.contains(node);
        }

        public String describe() {
            return wanted.toString();
        }
    }
}
