package org.testng;

public class TestListenerAdapter implements ITestNGListener { }
