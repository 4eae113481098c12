package junit.framework;

public class TestCase implements Test {
    public native String getName();

    public native void run(TestResult result);
}
