package bogorvm.runtime.tests;

import bogorvm.runtime.Tests;
import bogorvm.runtime.VM;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.testng.IHookCallBack;
import org.testng.IHookable;
import org.testng.ITestContext;
import org.testng.ITestNGMethod;
import org.testng.ITestResult;
import org.testng.TestListenerAdapter;
import org.testng.TestNG;
import org.testng.annotations.Test;
import org.testng.xml.XmlClass;
import org.testng.xml.XmlInclude;
import org.testng.xml.XmlSuite;
import org.testng.xml.XmlTest;

/** Runs one TestNG method, after those that it depends on. An invocation is a row of its data provider. */
final class TestNg extends TestListenerAdapter {
    /** TestNG keeps its thread for a test with a timeout. One of a century runs out only if the test hangs. */
    private static final long CENTURY_IN_MILLIS = 100L * 365 * 24 * 60 * 60 * 1000;

    private final Target target;
    private Object firstInstance;
    private int rows;

    private TestNg(Target target) {
        this.target = target;
    }

    public static void main(String[] words) throws ClassNotFoundException {
        Target target = new Target(words);
        XmlSuite suite = new XmlSuite();
        XmlTest test = new XmlTest(suite);
        XmlClass type = new XmlClass(target.type);
        type.setIncludedMethods(includes(target));
        test.setName(target.name);
        test.setXmlClasses(new ArrayList<>(List.of(type)));

        TestNG framework = new TestNG(false);
        framework.setVerbose(0);
        framework.setXmlSuites(new ArrayList<>(List.of(suite)));
        framework.addListener(new TestNg(target));
        if (target.isListing()) {
            framework.addListener(new NoBodies());
        }
        try {
            framework.run();
        } catch (RuntimeException invalid) {
            throw VM.refuse("TestNG would not run this class: " + Tests.reasonOf(invalid).strip().replaceAll("\\s+", " "));
        }
        target.end("TestNG");
    }

    private static List<XmlInclude> includes(Target target) {
        Set<String> names = new LinkedHashSet<>();
        addWithDependencies(target.type, target.name, names);
        List<XmlInclude> includes = new ArrayList<>();
        for (String name : names) {
            List<Integer> rows = new ArrayList<>();
            if (name.equals(target.name) && target.wantsOne()) {
                rows.add(Integer.valueOf(target.invocation));
            }
            includes.add(new XmlInclude(name, rows, includes.size()));
        }
        return includes;
    }

    private static void addWithDependencies(Class<?> type, String name, Set<String> names) {
        if (!names.add(name)) {
            return;
        }
        for (Method method : type.getMethods()) {
            Test test = method.getName().equals(name) ? method.getAnnotation(Test.class) : null;
            for (String earlier : test == null ? new String[0] : test.dependsOnMethods()) {
                addWithDependencies(type, earlier.replace(type.getName() + ".", ""), names);
            }
        }
    }

    public void onStart(ITestContext context) {
        for (ITestNGMethod method : context.getAllTestMethods()) {
            // Repetitions add no schedule, unless they run beside each other.
            if (method.getThreadPoolSize() <= 1 || target.isListing()) {
                method.setInvocationCount(1);
            }
            if (method.getTimeOut() > 0) {
                Timeouts.assume();
                method.setTimeOut(CENTURY_IN_MILLIS);
            }
        }
    }

    private boolean isOfTarget(ITestResult result) {
        return result.getMethod().getMethodName().equals(target.name);
    }

    public void onTestStart(ITestResult result) {
        if (target.isListing() && isOfTarget(result) && (rows == 0 || result.getInstance() == firstInstance)) {
            firstInstance = result.getInstance();
            target.list(Integer.toString(rows++), Arrays.deepToString(result.getParameters()));
        }
    }

    public void onTestSuccess(ITestResult result) {
        if (isOfTarget(result)) {
            target.finished();
        }
    }

    public void onTestFailure(ITestResult result) {
        // A listing runs no bodies, which TestNG may hold against the tests.
        if (!target.isListing()) {
            onConfigurationFailure(result);
        }
    }

    public void onConfigurationFailure(ITestResult result) {
        Tests.fail(result.getThrowable() == null ? new AssertionError("TestNG says that it failed") : result.getThrowable());
    }

    /** TestNG also skips a test whose data provider has failed, and one that it is going to try again. */
    public void onTestSkipped(ITestResult result) {
        if (result.getThrowable() == null) {
            target.aborted("TestNG skips it");
        } else if (!target.isListing()) {
            target.threw(result.getThrowable());
        }
    }

    public void onConfigurationSkip(ITestResult result) {
        if (result.getThrowable() != null) {
            target.threw(result.getThrowable());
        }
    }

    private static final class NoBodies implements IHookable {
        public void run(IHookCallBack body, ITestResult result) { }
    }
}
