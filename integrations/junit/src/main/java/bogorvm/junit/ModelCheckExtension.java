package bogorvm.junit;

import bogorvm.launcher.Checker;
import bogorvm.launcher.Settings;
import java.io.File;
import java.lang.reflect.Method;
import java.util.List;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.BeforeTestExecutionCallback;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.platform.commons.support.AnnotationSupport;

/** Checks a test in place of running it. Its before and after methods run in the checker too, and not here. */
final class ModelCheckExtension implements ExecutionCondition, BeforeTestExecutionCallback, InvocationInterceptor {
    private static final ExtensionContext.Namespace RESULTS = ExtensionContext.Namespace.create(ModelCheck.class);

    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
        boolean isPlainTest = context.getUniqueId().matches("(?s).*/\\[method:[^/]*");
        if (isPlainTest && AnnotationSupport.isAnnotated(context.getTestMethod(), TestTemplate.class)) {
            return ConditionEvaluationResult.disabled("@ModelCheck stands for @Test too, and the method's invocations are checked");
        }
        return TestJvm.settings(context).isOn("skip")
                ? ConditionEvaluationResult.disabled("bogorvm.skip is set")
                : ConditionEvaluationResult.enabled("bogorvm.skip is not set");
    }

    /** Unlike an interceptor, this is outside the test's own timeout, which is meant for one run. */
    @Override
    public void beforeTestExecution(ExtensionContext context) throws Exception {
        String name = className(context) + "#" + context.getRequiredTestMethod().getName();
        if (Outcome.isProvedIn(context.getConfigurationParameter(Settings.PREFIX + "checked").orElse(null), name)) {
            return;
        }
        // One check covers all the invocations of a test.
        ExtensionContext.Store store = context.getRoot().getStore(RESULTS);
        Outcome outcome = store.get(name, Outcome.class);
        if (outcome == null) {
            outcome = check(name, context);
            store.put(name, outcome);
            outcome.conclude(name);
        }
        outcome.ofInvocation(context.getDisplayName()).throwUnlessPassed();
    }

    private static Outcome check(String name, ExtensionContext context) throws Exception {
        Class<?> type = context.getRequiredTestClass();
        Settings settings = TestJvm.settings(context);
        File classes = TestJvm.location(type);
        Checker checker = new Checker(
                settings, TestJvm.classPath(type), List.of(), TestJvm.reports(settings, classes), System.err::println);
        // JUnit has already evaluated the conditions.
        List<String> flags = List.of("--test=" + name, "--ignore-conditions");
        checker.setProperties(TestJvm.properties());
        checker.setJvmOptions(TestJvm.options());
        // Build tools start a module's tests in its folder.
        checker.setModuleFolder(new File(System.getProperty("user.dir")));
        return new Outcome(checker.checkTests(name.replace('#', '.').replace('$', '.'), List.of(classes), flags));
    }

    /** A nested class may be inherited, so it is named after the class that it is run in. */
    private static String className(ExtensionContext context) {
        Class<?> type = context.getRequiredTestClass();
        ExtensionContext outer = context;
        while (outer != null && outer.getTestClass().orElse(null) == type) {
            outer = outer.getParent().orElse(null);
        }
        boolean isNested = outer != null && outer.getTestClass().isPresent();
        return isNested ? className(outer) + "$" + type.getSimpleName() : type.getName();
    }

    @Override
    public void interceptTestMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> method, ExtensionContext context) {
        invocation.skip();
    }

    @Override
    public void interceptTestTemplateMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> method, ExtensionContext context) {
        invocation.skip();
    }

    @Override
    @SuppressWarnings("unchecked")
    public <T> T interceptTestFactoryMethod(
            Invocation<T> invocation, ReflectiveInvocationContext<Method> method, ExtensionContext context) {
        invocation.skip();
        return (T) List.of();
    }

    @Override
    public void interceptBeforeAllMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> method, ExtensionContext context) {
        invocation.skip();
    }

    @Override
    public void interceptBeforeEachMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> method, ExtensionContext context) {
        invocation.skip();
    }

    @Override
    public void interceptAfterEachMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> method, ExtensionContext context) {
        invocation.skip();
    }

    @Override
    public void interceptAfterAllMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> method, ExtensionContext context) {
        invocation.skip();
    }
}
