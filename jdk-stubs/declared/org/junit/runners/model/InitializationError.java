package org.junit.runners.model;

import java.util.List;

@SuppressWarnings("serial")
public class InitializationError extends Exception {
    public native List<Throwable> getCauses();
}
