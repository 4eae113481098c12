package org.junit.platform.engine;

import java.util.Optional;

public class TestExecutionResult {
    public native Optional<Throwable> getThrowable();
}
