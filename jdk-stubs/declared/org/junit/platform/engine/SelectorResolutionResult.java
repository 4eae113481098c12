package org.junit.platform.engine;

import java.util.Optional;

public class SelectorResolutionResult {
    public native Optional<Throwable> getThrowable();
}
