package org.testng;

public interface ITestNGMethod {
    String getMethodName();

    void setInvocationCount(int count);

    long getTimeOut();

    void setTimeOut(long millis);
}
