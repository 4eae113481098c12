package bogorvm.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectMethod;

import fixtures.Annotated;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.testkit.engine.EngineTestKit;
import org.junit.platform.testkit.engine.Events;
import org.opentest4j.TestAbortedException;

class ExtensionTest {
    private static Events run(Class<?> type, String method, Map<String, String> settings) {
        return EngineTestKit.engine("junit-jupiter").configurationParameters(settings)
                .selectors(selectMethod(type, method)).execute().testEvents();
    }

    private static Throwable failure(Class<?> type, String method, Map<String, String> settings) {
        Events finished = run(type, method, settings).finished();
        return finished.list().get(0).getRequiredPayload(TestExecutionResult.class).getThrowable().orElseThrow();
    }

    private static Throwable failure(String method) {
        return failure(Annotated.class, method, Map.of());
    }

    @Test
    void aViolationLeadsToTheUsersLine() throws Exception {
        Throwable failure = failure("fails");
        assertThat(failure).isInstanceOf(AssertionError.class)
                .hasMessageContainingAll("expected: <2> but was: <1>", "how it happens", "count = count + 1;");
        StackTraceElement top = failure.getStackTrace()[0];
        List<String> source = Files.readAllLines(Path.of("src/test/java/fixtures", top.getFileName()));
        assertThat(source.get(top.getLineNumber() - 1)).contains("assertEquals(2, Counter.racy())");
        assertThat(Path.of("target/bogorvm/junit/fixtures.Annotated.fails/fixtures.Annotated.fails.trace.json")).exists();
    }

    @Test
    void aProofPassesWithTheTestsPropertiesAndInSpiteOfItsTimeout() {
        System.setProperty("least", "1");
        System.setProperty("java.own", "kept");
        run(Annotated.class, "passes", Map.of()).assertStatistics(tests -> tests.started(1).succeeded(1));
    }

    @Test
    void lessThanAProofFailsUnlessItIsAccepted() throws Exception {
        assertThat(failure("isBounded")).hasMessageContainingAll("incomplete", "7 runs");
        assertThat(failure("needsACommand")).hasMessageContainingAll("unsupported", "new ProcessBuilder(\"true\")");
        run(Annotated.class, "acceptsABound", Map.of()).assertStatistics(tests -> tests.succeeded(1));
        assertThat(Path.of("target/bogorvm/junit/fixtures.Annotated.acceptsABound/report.txt")).content()
                .contains("incomplete, which is accepted", "at most 0 preemptions");
    }

    @Test
    void aFailedAssumptionAborts() {
        assertThat(failure("givesUp")).isInstanceOf(TestAbortedException.class).hasMessageContaining("not today");
    }

    @Test
    void aClassMayCarryTheAnnotation() throws Exception {
        run(Class.forName("fixtures.Annotated$Whole"), "repeats", Map.of()).assertStatistics(tests -> tests.failed(3));
    }

    @Test
    void aBuildMaySkipOrExcludeTests() {
        run(Annotated.class, "fails", Map.of("bogorvm.skip", "true")).assertStatistics(tests -> tests.skipped(1));
        run(Annotated.class, "fails", Map.of("bogorvm.excludes", "Other, Annotated#fa*"))
                .assertStatistics(tests -> tests.aborted(1));
    }

    @Test
    void theAnnotationOrTheBuildChoosesTheMemoryModel() {
        assertThat(failure(Annotated.Unordered.class, "byDefault", Map.of())).hasMessageContaining("data is 0 (stale)");
        run(Annotated.Unordered.class, "inOrder", Map.of()).assertStatistics(tests -> tests.succeeded(1));
        run(Annotated.Unordered.class, "byDefault", Map.of("bogorvm.memoryModel", "sc")).assertStatistics(tests -> tests.succeeded(1));
    }

    @Test
    void aBadSettingIsNamed() {
        assertThat(failure(Annotated.Misspelt.class, "test", Map.of()))
                .hasMessageContainingAll("@ModelCheck of fixtures.Annotated$Misspelt#test", "'soon'", "--time-limit");
    }

    @Test
    void aMissingOrWrongCommandSaysHowToInstall(@TempDir Path folder) throws Exception {
        Path command = folder.resolve("bogorvm");
        Map<String, String> settings = Map.of("bogorvm.executable", command.toString());
        assertThat(failure(Annotated.class, "fails", settings)).hasMessageContainingAll("not found", "cargo install");
        Files.writeString(command, "#!/bin/sh\necho bogorvm 9.0.0\n").toFile().setExecutable(true);
        assertThat(failure(Annotated.class, "fails", settings)).hasMessageContainingAll("9.0.0", "cargo install");
    }

    @Test
    void anInterruptEndsTheCheck() throws Exception {
        Thread test = new Thread(() -> run(Annotated.Endless.class, "counts", Map.of()));
        test.start();
        ProcessHandle check = Commands.awaitCheck(Path.of("target"));
        test.interrupt();
        Commands.awaitEnd(check);
    }
}
