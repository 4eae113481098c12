package bogorvm.runtime.tests;

import bogorvm.runtime.Tests;
import bogorvm.runtime.VM;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.testng.IHookCallBack;
import org.testng.IHookable;
import org.testng.IMethodInstance;
import org.testng.IMethodInterceptor;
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
final class TestNg extends TestListenerAdapter implements IMethodInterceptor {
    /** TestNG keeps its thread for a test with a timeout. One of a century runs out only if the test hangs. */
    private static final long CENTURY_IN_MILLIS = 100L * 365 * 24 * 60 * 60 * 1000;

    /** The checker's limit on invocations. */
    private static final int MOST_ROWS = 10_000;

    private final Target target;
    private final Thread runner = Thread.currentThread();
    private final List<String> rows = new ArrayList<>();
    private Object instance;
    /** Rows are checked together if they run beside each other, on several instances, or after other tests. */
    private boolean areRowsApart = true;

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
        TestNg listener = new TestNg(target);
        framework.addListener(listener);
        if (target.isListing()) {
            framework.addListener(new NoBodies());
        }
        try {
            framework.run();
        } catch (RuntimeException invalid) {
            throw VM.refuse("TestNG would not run this class: " + Tests.reasonOf(invalid).strip().replaceAll("\\s+", " "));
        }
        for (int i = 0; listener.areRowsApart && i < listener.rows.size(); i++) {
            target.list(Integer.toString(i), listener.rows.get(i));
        }
        target.end("TestNG");
    }

    private static List<XmlInclude> includes(Target target) {
        Set<String> names = new LinkedHashSet<>();
        addWithDependencies(target.type, target.name, names);
        List<XmlInclude> includes = new ArrayList<>();
        for (String name : names) {
            List<Integer> rows = new ArrayList<>();
            if (target.wantsOne()) {
                rows.add(Integer.valueOf(target.invocation));
            }
            for (int row = target.leftOut(); row > 0 && row < MOST_ROWS; row++) {
                rows.add(row);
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
            for (Test test : method.getName().equals(name) ? annotationsOf(type, method) : List.<Test>of()) {
                for (String earlier : test.dependsOnMethods()) {
                    addWithDependencies(type, earlier.replace(type.getName() + ".", ""), names);
                }
                for (String group : test.dependsOnGroups()) {
                    addGroup(type, group, names);
                }
            }
        }
    }

    private static void addGroup(Class<?> type, String pattern, Set<String> names) {
        for (Method method : type.getMethods()) {
            for (Test test : annotationsOf(type, method)) {
                if (Arrays.stream(test.groups()).anyMatch(group -> group.matches(pattern))) {
                    addWithDependencies(type, method.getName(), names);
                }
            }
        }
    }

    /** Its own and its class's, which add up. */
    private static List<Test> annotationsOf(Class<?> type, Method method) {
        List<Test> found = new ArrayList<>();
        found.add(method.getAnnotation(Test.class));
        for (Class<?> holder = type; holder != null && method.getDeclaringClass() != Object.class; holder = holder.getSuperclass()) {
            found.add(holder.getAnnotation(Test.class));
        }
        found.removeAll(Collections.singleton(null));
        return found;
    }

    public void onStart(ITestContext context) {
        for (ITestNGMethod method : context.getAllTestMethods()) {
            // Unlike JUnit's repetitions, these share an instance, so a check has to run them all.
            if (target.isListing()) {
                method.setInvocationCount(1);
            }
            if (method.getTimeOut() > 0) {
                Timeouts.assume();
                method.setTimeOut(CENTURY_IN_MILLIS);
            }
        }
    }

    /** TestNG also takes in the classes that are nested in one that it is given. Their tests have checks of their own. */
    public List<IMethodInstance> intercept(List<IMethodInstance> methods, ITestContext context) {
        List<IMethodInstance> kept = new ArrayList<>(methods);
        kept.removeIf(method -> !target.type.isInstance(method.getInstance())
                && method.getInstance().getClass().getName().startsWith(target.type.getName() + "$"));
        return kept;
    }

    private boolean isOfTarget(ITestResult result) {
        return result.getMethod().getMethodName().equals(target.name);
    }

    public synchronized void onTestStart(ITestResult result) {
        if (target.isListing()) {
            instance = instance == null ? result.getInstance() : instance;
            areRowsApart &= isOfTarget(result) && result.getInstance() == instance && Thread.currentThread() == runner;
            rows.add(Arrays.deepToString(result.getParameters()));
        }
    }

    public void onTestFailedButWithinSuccessPercentage(ITestResult result) {
        onTestSuccess(result);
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
        } else if (!target.isListing() && !isTriedAgain(result)) {
            target.threw(result.getThrowable());
        }
    }

    private static boolean isTriedAgain(ITestResult result) {
        try {
            return result.wasRetried();
        } catch (NoSuchMethodError before7) {
            return false;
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
