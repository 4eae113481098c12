package bogorvm.tests;

import static bogorvm.tests.Commands.check;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import com.grack.nanojson.JsonObject;
import fixtures.LifeCycles;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.platform.testkit.engine.EngineTestKit;

class EntryPointTest {
    @ParameterizedTest
    @ValueSource(classes = {LifeCycles.Derived.class, LifeCycles.PerClass.class, LifeCycles.GivesUp.class})
    void callsWhatJupiterCalls(Class<?> type) throws Exception {
        PrintStream usual = System.out;
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        System.setOut(new PrintStream(printed));
        try {
            EngineTestKit.engine("junit-jupiter").selectors(selectClass(type)).execute();
        } finally {
            System.setOut(usual);
        }
        JsonObject report = check("--test", type.getName(), "--outcomes", "--format", "json").json();
        assertThat(printed.toString()).contains("after all");
        assertThat(report.getArray("outcomes")).containsExactly(printed.toString());
    }

    @Test
    void theWorstTestDecides() throws Exception {
        Commands.Done done = check("--test", "fixtures.VintageCases");
        assertThat(done.status()).isEqualTo(1);
        assertThat(done.output()).contains("2 of 7 tests verified", "skipped      fixtures.VintageCases#isIgnored");
        assertThat(check("--test", "VintageCases#losesNone", "--test", "VintageCases#isIgnored").status()).isZero();
        assertThat(check("--test", "JupiterCases#hasA*", "--test", "JupiterCases#needsASocket").status()).isEqualTo(4);
        assertThat(check("--test", "JupiterCases#isDisabled", "--ignore-conditions").status()).isEqualTo(1);
    }

    @Test
    void anInvocationIsSelectedByItsNumber() throws Exception {
        assertThat(check("--test", "JupiterCases#isParameterized[1]").status()).isZero();
        assertThat(check("--test", "JupiterCases#isParameterized[2]").status()).isEqualTo(1);
        Commands.Done done = check("--test", "JupiterCases#isParameterized[3]");
        assertThat(done.status()).isEqualTo(2);
        assertThat(done.output()).contains("has 2 invocations");
    }

    @Test
    void includesAndExcludesNarrowTheSelection() throws Exception {
        List<JsonObject> tests = check("--annotated", "--include", "fixtures.Annotated#*s", "--include", "*.Whole",
                "--exclude", "#passes", "--format", "json").tests();
        assertThat(tests).extracting(test -> test.getString("test"))
                .containsExactly("fixtures.Annotated#fails", "fixtures.Annotated$Whole#repeats");
    }

    @Test
    void aMisspeltTestIsAnError() throws Exception {
        Commands.Done done = check("--test", "VintageCases#losesNothing");
        assertThat(done.status()).isEqualTo(2);
        assertThat(done.output()).contains("no JUnit test matches VintageCases#losesNothing", "VintageCases#losesNone");
    }

    @Test
    void everySavedTraceReplays(@TempDir Path folder) throws Exception {
        List<JsonObject> tests = check("--test", "*Cases", "--save-dir", folder.toString(), "--format", "json").tests();
        List<JsonObject> failed = tests.stream().filter(test -> test.has("violation")).toList();
        assertThat(failed).hasSizeGreaterThan(10).hasSize(folder.toFile().list().length);
        for (File file : folder.toFile().listFiles()) {
            JsonObject again = Commands.run(new ProcessBuilder(Commands.BOGORVM, "replay", file.getPath(), "--format", "json")).json();
            assertThat(failed).as(file.getName()).filteredOn(test -> test.get("test").equals(again.get("test")))
                    .extracting(test -> test.get("violation")).containsExactly(again.get("violation"));
        }
    }
}
