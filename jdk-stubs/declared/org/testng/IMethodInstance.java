package org.testng;

public interface IMethodInstance {
    Object getInstance();
}
