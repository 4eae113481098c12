package org.junit.runners.model;

public class Statement {
    public native void evaluate() throws Throwable;
}
