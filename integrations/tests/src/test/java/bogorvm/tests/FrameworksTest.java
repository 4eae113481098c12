package bogorvm.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.grack.nanojson.JsonObject;
import fixtures.Expect;
import fixtures.JupiterCases;
import fixtures.NgCases;
import fixtures.OldCases;
import fixtures.PortableCases;
import fixtures.VintageCases;
import java.io.File;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;

/** Each fixture gets what it expects, on each release of its framework. */
class FrameworksTest {
    @TestFactory
    List<DynamicNode> onTheNewestOfEachLine() throws Exception {
        String classPath = Commands.CLASS_PATH;
        return List.of(cases(JupiterCases.class, classPath), cases(VintageCases.class, classPath), cases(OldCases.class, classPath),
                cases(NgCases.class, classPath), cases(PortableCases.class, classPath));
    }

    @TestFactory
    List<DynamicNode> onOtherReleases() throws Exception {
        return List.of(
                cases(OldCases.class, "target/frameworks/junit-3.8.2.jar"),
                cases(PortableCases.class, "target/frameworks/junit-platform-console-standalone-1.3.2.jar"),
                cases(PortableCases.class, "target/frameworks/junit-platform-console-standalone-1.10.2.jar"),
                cases(PortableCases.class, "target/frameworks/junit-platform-console-standalone-6.0.1.jar"));
    }

    @TestFactory
    DynamicNode withoutAnEngine() throws Exception {
        Stream<String> jars = Stream.of(Commands.CLASS_PATH.split(File.pathSeparator)).filter(jar -> !jar.contains("-engine"));
        return cases(PortableCases.class, jars.collect(Collectors.joining(File.pathSeparator)));
    }

    private static DynamicNode cases(Class<?> fixture, String classPath) throws Exception {
        Map<String, Expect> cases = new TreeMap<>();
        for (Class<?> type : fixture.getNestMembers()) {
            for (Method method : type.getDeclaredMethods()) {
                Expect[] each = method.getAnnotationsByType(Expect.class);
                for (int i = 0; i < each.length; i++) {
                    cases.put(type.getName() + "#" + method.getName() + (each.length > 1 ? "[" + (i + 1) + "]" : ""), each[i]);
                }
            }
        }
        Map<String, JsonObject> reports = Commands.on("check", classPath, "--test", fixture.getName() + "*", "--format", "json")
                .tests().stream().collect(Collectors.toMap(report -> report.getString("test"), report -> report));
        assertThat(reports.keySet()).isEqualTo(cases.keySet());
        return dynamicContainer(fixture.getSimpleName(),
                cases.keySet().stream().map(name -> dynamicTest(name, () -> judge(name, reports.get(name), cases.get(name)))));
    }

    private static void judge(String name, JsonObject report, Expect expected) {
        JsonObject violation = report.getObject("violation");
        String said = violation != null ? violation.getString("summary")
                : report.getString("reason", "") + report.getArray("warnings") + report.getArray("assumptions");
        assertThat(report.getString("verdict") + " " + said).as(name).startsWith(expected.value()).contains(expected.text());
        if (violation != null) {
            JsonObject top = violation.getArray("threads").getObject(0).getArray("stack").stream()
                    .map(JsonObject.class::cast).filter(frame -> !frame.getBoolean("library")).findFirst().orElseThrow();
            assertThat(top.getString("source")).as(name).endsWith("// <- here");
        }
    }
}
