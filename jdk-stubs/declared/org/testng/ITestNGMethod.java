package org.testng;

public interface ITestNGMethod {
    String getMethodName();

    int getThreadPoolSize();

    void setInvocationCount(int count);

    long getTimeOut();

    void setTimeOut(long millis);
}
