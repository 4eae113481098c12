package org.junit.runners.model;

public class FrameworkMethod {
    public native String getName();
}
