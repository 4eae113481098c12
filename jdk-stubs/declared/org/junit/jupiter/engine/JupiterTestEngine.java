package org.junit.jupiter.engine;

import org.junit.platform.engine.EngineDiscoveryRequest;
import org.junit.platform.engine.ExecutionRequest;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.UniqueId;

public class JupiterTestEngine {
    public native TestDescriptor discover(EngineDiscoveryRequest request, UniqueId id);

    public native void execute(ExecutionRequest request);
}
