package org.junit.platform.engine;

import java.util.Optional;
import java.util.Set;

public interface TestDescriptor {
    UniqueId getUniqueId();

    String getDisplayName();

    boolean isTest();

    void prune();

    void removeFromHierarchy();

    Optional<TestDescriptor> getParent();

    Set<TestDescriptor> getChildren();
}
