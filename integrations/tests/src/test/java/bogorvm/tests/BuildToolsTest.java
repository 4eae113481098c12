package bogorvm.tests;

import static org.assertj.core.api.Assertions.assertThat;

import bogorvm.tests.Commands.Done;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the real tools on the installed artifacts, in a folder outside the checkout. */
class BuildToolsTest {
    private static final String ENDLESS = """
            public class Endless {
                public static void main(String[] args) {
                    for (long count = 0; count != Long.parseLong(args[0]); count++) { }
                }
            }""";

    private Path project;

    @BeforeEach
    void makeFolder(@TempDir Path scratch) throws IOException {
        project = Files.createDirectory(scratch.resolve("my project"));
    }

    @AfterAll
    static void stopGradle() throws Exception {
        Commands.run(new ProcessBuilder("gradle", "--stop"));
    }

    @Test
    void theMavenSampleFailsUntilItIsFixed() throws Exception {
        copySample("maven");
        // Run by itself, the sample's test may really deadlock.
        String[] verify = {"verify", "-Dtest=None", "-Dsurefire.failIfNoSpecifiedTests=false"};
        fails(maven(verify), "deadlock: 2 threads wait for each other", "Account.java:16", "synchronized (second) {",
                "the page is file://", "payments/target/bogorvm/tests/report.html");
        Path reports = project.resolve("payments/target/bogorvm/tests");
        assertThat(reports.resolve("report.html")).content().contains("synchronized (second) {");
        assertThat(reports.resolve("report.sarif")).content().contains("\"accounts/src/main/java/example/Account.java\"");
        assertThat(reports.resolve("report.xml")).content().contains("<failure");
        Path trace = reports.resolve("example.PaymentConcurrencyTest.paymentsMayCross.trace.json");
        assertThat(Commands.run(new ProcessBuilder(Commands.BOGORVM, "replay", trace.toString())).status()).isEqualTo(1);
        passes(maven(verify[0], verify[1], verify[2], "-Dbogorvm.skip"), "Checks are skipped");

        applyFix("accounts/src/main/java/example/Account.java");
        passes(maven("verify"), "paymentsMayCross", "verified: no schedule fails");
        assertThat(trace).doesNotExist();
    }

    @Test
    void theGradleSampleFailsUntilItIsFixed() throws Exception {
        copySample("gradle");
        fails(gradle("check"), "just one gets the seat", "BookingTest.java:26", "if (holders.containsKey(seat))",
                "the page is file://", "booking/build/reports/bogorvm/check/tests/report.html");
        assertThat(project.resolve("booking/build/reports/bogorvm/check/tests/report.html")).exists();
        assertThat(project.resolve("booking/build/reports/bogorvm/check/tests/report.sarif")).content()
                .contains("\"seats/src/main/java/example/Seats.java\"");
        passes(gradle("check", "-Pbogorvm.skip"), "bogorvmCheck SKIPPED");

        applyFix("seats/src/main/java/example/Seats.java");
        passes(gradle("check"), "verified: no schedule fails");
        passes(gradle("check"), "Reusing configuration cache", ":booking:bogorvmCheck UP-TO-DATE");
        fails(gradle("bogorvmCheck", "-Pbogorvm.maxStates=2"), "incomplete", "--max-states");
        fails(gradle("bogorvmCheck", "-Pbogorvm.executable=bin/absent"), "bogorvm was not found", "cargo install");
    }

    @Test
    void mavenScansAProjectAsItIs() throws Exception {
        copySample("shop");
        findsTheBugAndProvesItsFix(snippet("```sh\nmvn "), "mvn", "target/bogorvm/scan");
    }

    @Test
    void gradleScansAProjectAsItIs() throws Exception {
        copySample("shop");
        findsTheBugAndProvesItsFix("bogorvmScan --configuration-cache --warning-mode=fail", "gradle", "build/reports/bogorvm/scan");
    }

    /** With no command but the one in the installed artifacts. */
    private void findsTheBugAndProvesItsFix(String arguments, String tool, String reports) throws Exception {
        ProcessBuilder scan = command((tool + " " + arguments.split("#|\n")[0]).split(" +"));
        scan.environment().remove("BOGORVM");
        scan.environment().compute("PATH", (name, path) -> Stream.of(path.split(":"))
                .filter(folder -> !Files.exists(Path.of(folder, "bogorvm"))).collect(Collectors.joining(":")));
        fails(Commands.run(scan), "if (left.get() == 0)", "bug: race in shop.Stock.take", "1 bug, 1 proved, 1 single-threaded");
        assertThat(project.resolve(reports).resolve("index.html")).content().contains("href=\"traces/shop.StockTest");
        applyFix("src/main/java/shop/Stock.java");
        passes(Commands.run(scan), "2 proved, 1 single-threaded");
        passes(Commands.run(scan), "3 unchanged since the last scan");
    }

    @Test
    void theReadmeWorksWithMaven() throws Exception {
        write("pom.xml", snippet("```xml\n"));
        write("src/test/java/CounterTest.java", snippet("```java\n"));
        fails(maven("verify"), "expected: <2> but was: <1>", "CounterTest.java:9", "count++");

        String goals = "<executions>";
        write("pom.xml", snippet("```xml\n").replace(goals, "<configuration><excludes>CounterTest</excludes></configuration>" + goals));
        passes(maven("verify"), "Skipped: 1", "leave no test");

        write("pom.xml", snippet("```xml\n"));
        write("src/test/java/CounterTest.java", snippet("```java\n").replace("void add", "synchronized void add"));
        passes(maven("verify"), "Tests run: 1, Failures: 0, Errors: 0, Skipped: 0", "verified when it ran as a test: CounterTest#countsBoth");
    }

    @Test
    void theReadmeWorksWithGradle() throws Exception {
        write("settings.gradle.kts", snippet("// settings.gradle.kts\n"));
        write("build.gradle.kts", snippet("// build.gradle.kts\n"));
        write("src/test/java/CounterTest.java", snippet("```java\n"));
        fails(gradle("check"), "expected: <2> but was: <1>", "CounterTest.java:9", "count++");
        fails(gradle("test"), "AssertionFailedError at CounterTest.java:18");
        write("src/test/java/CounterTest.java", snippet("```java\n").replace("void add", "synchronized void add"));
        Path proof = project.resolve("build/reports/bogorvm/junit/CounterTest.countsBoth/report.txt");
        Files.delete(proof);
        passes(gradle("check"), "verified: no schedule fails");
        assertThat(proof).as("a second check of the same test").doesNotExist();
    }

    @Test
    void bothPluginsKeepTheTestsPropertiesAndConditions() throws Exception {
        write("src/test/java/SettingsTest.java", """
                class SettingsTest {
                    @bogorvm.junit.ModelCheck
                    void reads() {
                        assert Integer.getInteger("size") + Integer.getInteger("more") == 3;
                        assert System.getProperty("java.quoted").equals("a b") && System.getProperty("file.lines").equals("a\\nb");
                        assert System.getProperty("user.language").equals("de");
                    }

                    @bogorvm.junit.ModelCheck
                    @org.junit.jupiter.api.condition.EnabledIfSystemProperty(named = "size", matches = "2")
                    void isLeftOut() { assert false; }
                }""");
        write("test.properties", "file.lines=a\\nb\nsize=5");
        String version = "<version>3.5.4</version>";
        write("pom.xml", snippet("```xml\n").replace(version, version + "<configuration>"
                + "<argLine>-Dmore=2 -Djava.quoted=\"a b\" -Duser.language=de</argLine>"
                + "<systemPropertiesFile>test.properties</systemPropertiesFile>"
                + "<systemPropertyVariables><size>1</size></systemPropertyVariables></configuration>"));
        passes(maven("verify"), "verified when it ran as a test: SettingsTest#reads", "skipped");
        write("settings.gradle.kts", snippet("// settings.gradle.kts\n"));
        write("build.gradle.kts", snippet("// build.gradle.kts\n") + """
                tasks.test {
                    systemProperties("size" to 1, "file.lines" to "a\\nb", "user.language" to "de")
                    jvmArgs("-Dmore=2", "-Djava.quoted=a b")
                }""");
        passes(gradle("check"), "1 of 2 tests verified");
    }

    @Test
    void mavenPassesOnTestDataAndOpenedPackagesBesideJacoco() throws Exception {
        writeTestOfDataAndPackages();
        String version = "<version>3.5.4</version>";
        String jacoco = """
                <plugins><plugin>
                  <groupId>org.jacoco</groupId><artifactId>jacoco-maven-plugin</artifactId><version>0.8.14</version>
                  <executions><execution><goals><goal>prepare-agent</goal></goals></execution></executions>
                </plugin>""";
        write("pom.xml", snippet("```xml\n").replace("<plugins>", jacoco).replace(version, version + "<configuration>"
                + "<argLine>@{argLine} --add-opens java.base/java.util=ALL-UNNAMED</argLine></configuration>"));
        passes(maven("verify"), "-javaagent:", "Tests run: 1, Failures: 0", "verified when it ran as a test");
        passes(maven("bogorvm:check"), "verified: no schedule fails");
        fails(maven("verify", "-Dbogorvm.testData=other"), "NoSuchFileException");
    }

    @Test
    void gradlePassesOnTestDataAndOpenedPackagesBesideJacoco() throws Exception {
        writeTestOfDataAndPackages();
        write("settings.gradle.kts", snippet("// settings.gradle.kts\n"));
        write("build.gradle.kts", snippet("// build.gradle.kts\n") + """
                apply(plugin = "jacoco")
                tasks.test { jvmArgs("--add-opens", "java.base/java.util=ALL-UNNAMED") }""");
        passes(gradle("check"), "verified: no schedule fails");
        assertThat(project.resolve("build/jacoco/test.exec")).exists();
        fails(gradle("bogorvmCheck", "-Pbogorvm.testData=other"), "NoSuchFileException");
    }

    private void writeTestOfDataAndPackages() throws IOException {
        write("src/test/resources/word.txt", "tea");
        write("src/test/java/DataTest.java", """
                import java.nio.file.*;

                class DataTest {
                    @bogorvm.junit.ModelCheck
                    void reads() throws Exception {
                        String file = "src/test/resources/word.txt";
                        assert Files.readString(Path.of(file)).equals("tea");
                        assert Files.readString(Path.of(System.getProperty("basedir", "."), file)).equals("tea");
                        java.util.ArrayList.class.getDeclaredField("size").setAccessible(true);
                    }
                }""");
    }

    @Test
    void aCheckDoesNotOutliveMaven() throws Exception {
        write("pom.xml", snippet("```xml\n"));
        write("src/main/java/Endless.java", ENDLESS);
        passes(maven("verify", "-Dbogorvm.mainClasses=Endless 10"), "main Endless 10", "verified");
        endsWithTheBuild(command("mvn", "--batch-mode", "verify", "-Dbogorvm.mainClasses=Endless -1", "-Dbogorvm.timeLimit=10m"));
    }

    @Test
    void aCheckWithALongClassPathDoesNotOutliveGradle() throws Exception {
        write("settings.gradle", snippet("// settings.gradle.kts\n"));
        write("src/main/java/Endless.java", ENDLESS);
        write("build.gradle", """
                plugins { id "java"; id "org.bogorvm" version "0.1.0" }
                // Together these are longer than one argument may be.
                dependencies { runtimeOnly files((1..1000).collect { mkdir("lib/$it ${'x' * 200}") }) }
                bogorvm { mainClasses = ["Endless $rounds".toString()]; timeLimit = "10m" }""");
        passes(gradle("check", "-Prounds=10"), "main Endless 10", "verified");
        endsWithTheBuild(command("gradle", "check", "-Prounds=-1"));
    }

    private void endsWithTheBuild(ProcessBuilder command) throws Exception {
        Process build = command.redirectErrorStream(true).redirectOutput(project.resolve("log").toFile()).start();
        try {
            ProcessHandle check = Commands.awaitCheck(project);
            build.destroyForcibly();
            Commands.awaitEnd(check);
        } finally {
            build.destroyForcibly().waitFor(1, TimeUnit.MINUTES);
        }
    }

    private static void fails(Done build, String... parts) {
        assertThat(build.output()).contains("BUILD FAIL").contains(parts);
    }

    private static void passes(Done build, String... parts) {
        assertThat(build.output()).contains("BUILD SUCCESS").contains(parts);
    }

    private Done maven(String... arguments) throws Exception {
        return run(List.of("mvn", "--batch-mode"), arguments);
    }

    private Done gradle(String... arguments) throws Exception {
        return run(List.of("gradle", "--configuration-cache", "--console=plain", "--warning-mode=fail"), arguments);
    }

    private Done run(List<String> tool, String... arguments) throws Exception {
        List<String> words = new ArrayList<>(tool);
        words.addAll(List.of(arguments));
        return Commands.run(command(words.toArray(String[]::new)));
    }

    private ProcessBuilder command(String... words) {
        return new ProcessBuilder(words).directory(project.toFile());
    }

    private static String snippet(String start) throws IOException {
        String readme = Files.readString(Path.of("../../README.md"));
        int from = readme.indexOf(start) + start.length();
        return readme.substring(from, readme.indexOf("```", from));
    }

    private void write(String file, String text) throws IOException {
        Files.createDirectories(project.resolve(file).getParent());
        Files.writeString(project.resolve(file), text);
    }

    private void copySample(String name) throws IOException {
        Path sample = Path.of("../samples", name);
        try (Stream<Path> files = Files.walk(sample)) {
            for (Path file : files.filter(Files::isRegularFile).map(sample::relativize).toList()) {
                if (!file.toString().matches("(.*/)?(target|build|\\.gradle)/.*")) {
                    write(file.toString(), Files.readString(sample.resolve(file)));
                }
            }
        }
    }

    private void applyFix(String file) throws IOException {
        write(file, Files.readString(project.resolve(file)).replaceAll(".*// Fix: ", ""));
    }
}
