package org.testng;

public interface IHookable extends ITestNGListener { }
