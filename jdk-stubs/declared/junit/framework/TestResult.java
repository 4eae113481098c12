package junit.framework;

public class TestResult {
    protected native void run(TestCase test);
}
