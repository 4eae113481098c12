package bogorvm.runtime.tests;

import bogorvm.runtime.Tests;
import bogorvm.runtime.VM;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import org.junit.platform.engine.ConfigurationParameters;
import org.junit.platform.engine.DiscoveryIssue;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.EngineDiscoveryListener;
import org.junit.platform.engine.EngineDiscoveryRequest;
import org.junit.platform.engine.EngineExecutionListener;
import org.junit.platform.engine.ExecutionRequest;
import org.junit.platform.engine.OutputDirectoryCreator;
import org.junit.platform.engine.SelectorResolutionResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.UniqueId;
import org.junit.platform.engine.reporting.OutputDirectoryProvider;

/** What an engine asks of its launcher, in every release of the platform. A method runs only where its types exist. */
final class PlatformRequest implements EngineDiscoveryRequest, ConfigurationParameters {
    private final Object selector;
    private final Properties file = new Properties();
    private final List<AutoCloseable> stores = new ArrayList<>();

    PlatformRequest(Object selector) throws IOException {
        this.selector = selector;
        try (InputStream content = ClassLoader.getSystemResourceAsStream("junit-platform.properties")) {
            if (content != null) {
                file.load(content);
            }
        }
    }

    public List<?> getSelectorsByType(Class<?> type) {
        return type.isInstance(selector) ? List.of(selector) : List.of();
    }

    public List<?> getFiltersByType(Class<?> type) {
        return List.of();
    }

    public ConfigurationParameters getConfigurationParameters() {
        return this;
    }

    public EngineDiscoveryListener getDiscoveryListener() {
        return new Faults();
    }

    public OutputDirectoryProvider getOutputDirectoryProvider() {
        return (OutputDirectoryProvider) folders(OutputDirectoryProvider.class);
    }

    public OutputDirectoryCreator getOutputDirectoryCreator() {
        return (OutputDirectoryCreator) folders(OutputDirectoryCreator.class);
    }

    /** Both of the interface's methods give a folder for the files that a test publishes. */
    private static Object folders(Class<?> type) {
        return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type},
                (self, method, arguments) -> Files.createTempDirectory("junit"));
    }

    public Optional<String> get(String key) {
        // A test is checked by itself, so there is nothing to run beside it.
        if (key.equals("junit.jupiter.execution.parallel.enabled")) {
            return Optional.of("false");
        } else if (key.equals("junit.jupiter.conditions.deactivate") && Target.ignoresConditions) {
            return Optional.of("*");
        }
        return Optional.ofNullable(System.getProperty(key, file.getProperty(key)));
    }

    public Optional<Boolean> getBoolean(String key) {
        return get(key).map(Boolean::parseBoolean);
    }

    public int size() {
        return 0;
    }

    public Set<String> keySet() {
        Set<String> keys = new HashSet<>(file.stringPropertyNames());
        keys.addAll(System.getProperties().stringPropertyNames());
        return keys;
    }

    /** Releases add to what a request holds, and their longest constructor takes all of it. */
    ExecutionRequest toExecute(TestDescriptor root, EngineExecutionListener listener) throws ReflectiveOperationException {
        Constructor<?> longest = Collections.max(List.of(ExecutionRequest.class.getDeclaredConstructors()),
                Comparator.comparingInt(Constructor::getParameterCount));
        Class<?>[] types = longest.getParameterTypes();
        Object[] arguments = Arrays.copyOf(new Object[] {root, listener, this}, types.length);
        for (int i = 3; i < types.length; i++) {
            arguments[i] = switch (types[i].getSimpleName()) {
                case "OutputDirectoryProvider", "OutputDirectoryCreator" -> folders(types[i]);
                case "CancellationToken" -> Tests.open(types[i].getMethod("disabled")).invoke(null);
                case "NamespacedHierarchicalStore" -> store(types[i], store(types[i], null));
                default -> throw VM.refuse("this release of JUnit needs a " + types[i].getName() + ", which has no model");
            };
        }
        return (ExecutionRequest) Tests.open(longest).newInstance(arguments);
    }

    /** A launcher has one for its session, and one within that for each request. */
    private Object store(Class<?> type, Object parent) throws ReflectiveOperationException {
        Class<?> action = Class.forName(type.getName() + "$CloseAction", true, type.getClassLoader());
        Object closesValues = Tests.open(action.getMethod("closeAutoCloseables")).invoke(null);
        stores.add(0, (AutoCloseable) Tests.open(type.getConstructor(type, action)).newInstance(parent, closesValues));
        return stores.get(0);
    }

    void closeStores() throws Exception {
        for (AutoCloseable store : stores) {
            store.close();
        }
    }

    /** After one of these, a launcher runs no test. */
    private static final class Faults implements EngineDiscoveryListener {
        public void selectorProcessed(UniqueId engine, DiscoverySelector selector, SelectorResolutionResult result) {
            result.getThrowable().ifPresent(fault -> refuse(fault.getMessage()));
        }

        public void issueEncountered(UniqueId engine, DiscoveryIssue issue) {
            if (issue.severity() == DiscoveryIssue.Severity.ERROR) {
                refuse(issue.message());
            }
        }

        private static void refuse(String message) {
            throw VM.refuse("JUnit would not run this class: " + message);
        }
    }
}
