package org.testng;

public interface ITestResult {
    ITestNGMethod getMethod();

    Object getInstance();

    Object[] getParameters();

    Throwable getThrowable();

    boolean wasRetried();
}
