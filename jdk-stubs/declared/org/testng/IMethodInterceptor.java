package org.testng;

public interface IMethodInterceptor extends ITestNGListener { }
