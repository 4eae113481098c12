package bogorvm.tests;

import static bogorvm.tests.Commands.check;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import com.grack.nanojson.JsonObject;
import fixtures.Expect;
import fixtures.JupiterCases;
import fixtures.LifeCycles;
import fixtures.VintageCases;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.platform.testkit.engine.EngineTestKit;

class EntryPointTest {
    @TestFactory
    Stream<DynamicTest> eachCaseGetsWhatItExpects() throws Exception {
        Map<String, JsonObject> reports = check("--test", "JupiterCases", "--test", "VintageCases*", "--format", "json")
                .tests().stream().collect(Collectors.toMap(report -> report.getString("test"), report -> report));
        List<Method> cases = Stream.of(JupiterCases.class, VintageCases.class)
                .flatMap(outer -> Stream.of(outer.getNestMembers()))
                .flatMap(type -> Stream.of(type.getDeclaredMethods()))
                .filter(method -> method.isAnnotationPresent(Expect.class))
                .toList();
        assertThat(reports).hasSameSizeAs(cases);
        return cases.stream().map(method -> {
            String name = method.getDeclaringClass().getName() + "#" + method.getName();
            return dynamicTest(name, () -> judge(name, reports.get(name), method.getAnnotation(Expect.class)));
        });
    }

    private static void judge(String name, JsonObject report, Expect expected) {
        JsonObject violation = report.getObject("violation");
        String said = violation != null ? violation.getString("summary")
                : report.getString("reason", "") + report.getArray("assumptions");
        assertThat(report.getString("verdict") + " " + said).as(name).startsWith(expected.value()).contains(expected.text());
        if (violation != null) {
            JsonObject top = violation.getArray("threads").getObject(0).getArray("stack").stream()
                    .map(JsonObject.class::cast).filter(frame -> !frame.getBoolean("library")).findFirst().orElseThrow();
            assertThat(top.getString("source")).as(name).endsWith("// <- here");
        }
    }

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
        assertThat(check("--test", "JupiterCases#has*").status()).isEqualTo(4);
        assertThat(check("--test", "JupiterCases#isDisabled", "--ignore-conditions").status()).isEqualTo(1);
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
        for (JsonObject test : failed) {
            String file = test.getString("test").replace('#', '.').replace('$', '-') + ".trace.json";
            JsonObject again = Commands.run(
                    new ProcessBuilder(Commands.BOGORVM, "replay", folder.resolve(file).toString(), "--format", "json")).json();
            assertThat(again.get("test")).isEqualTo(test.get("test"));
            assertThat(again.get("violation")).isEqualTo(test.get("violation"));
        }
    }
}
