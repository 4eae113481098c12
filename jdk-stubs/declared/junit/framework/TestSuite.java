package junit.framework;

import java.util.Enumeration;

public class TestSuite implements Test {
    public TestSuite(Class<?> type) { }

    public native Enumeration<Test> tests();

    public native void run(TestResult result);
}
