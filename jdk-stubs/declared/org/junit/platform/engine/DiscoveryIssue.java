package org.junit.platform.engine;

public interface DiscoveryIssue {
    Severity severity();

    String message();

    enum Severity { ERROR }
}
