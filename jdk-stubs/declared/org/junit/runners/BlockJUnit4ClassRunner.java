package org.junit.runners;

import java.util.List;
import org.junit.runner.notification.RunNotifier;
import org.junit.runners.model.FrameworkMethod;
import org.junit.runners.model.InitializationError;
import org.junit.runners.model.Statement;

public class BlockJUnit4ClassRunner {
    public BlockJUnit4ClassRunner(Class<?> type) throws InitializationError { }

    protected native List<FrameworkMethod> getChildren();

    protected native boolean isIgnored(FrameworkMethod method);

    protected native Statement classBlock(RunNotifier notifier);

    protected native Statement childrenInvoker(RunNotifier notifier);

    protected native Statement methodBlock(FrameworkMethod method);

    protected native Statement withPotentialTimeout(FrameworkMethod method, Object test, Statement next);

    protected native List<Object> getTestRules(Object test);

    protected native List<Object> classRules();
}
