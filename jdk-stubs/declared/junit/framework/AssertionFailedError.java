package junit.framework;

public class AssertionFailedError { }
