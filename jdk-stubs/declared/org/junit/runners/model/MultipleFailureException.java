package org.junit.runners.model;

import java.util.List;

@SuppressWarnings("serial")
public class MultipleFailureException extends Exception {
    public native List<Throwable> getFailures();
}
