package bogorvm.tests;

import static org.assertj.core.api.Assertions.assertThat;

import bogorvm.tests.Commands.Done;
import com.grack.nanojson.JsonObject;
import com.grack.nanojson.JsonParser;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScanTest {
    @TempDir
    private Path folder;

    @Test
    void eachTestGetsItsOutcomeAndEachFaultOneFinding() throws Exception {
        Done done = scanFixtures("--include", "Shop");
        assertThat(done.status()).isEqualTo(1);
        assertThat(outcomes()).isEqualTo(Map.ofEntries(
                Map.entry("addsAlone", "single-threaded"), Map.entry("isOff", "skipped"), Map.entry("addsSafely", "proved"),
                Map.entry("losesOne", "bug"), Map.entry("losesOneOf[1]", "proved"), Map.entry("losesOneOf[2]", "bug"),
                Map.entry("crosses", "bug"), Map.entry("crossesAgain", "bug"), Map.entry("sleepsForAJoin", "flaky"),
                Map.entry("meetsTheCodesTimeout", "bug"), Map.entry("failsAlone", "failing"), Map.entry("neverPasses", "failing"),
                Map.entry("startsAProcess", "not-checkable")));
        assertThat(done.output()).contains("how it happens", "stood still for 200ms", "bug: race on", "Till.total (2 tests)",
                "bug: deadlock in fixtures.scanned.Till.move (2 tests)", "13 tests in");

        String index = Files.readString(folder.resolve("out/index.html"));
        for (JsonObject row : rows().filter(row -> row.has("page")).toList()) {
            assertThat(folder.resolve("out").resolve(row.getString("page"))).exists();
            assertThat(index).contains("href=\"" + row.getString("page").replace("[", "%5B").replace("]", "%5D"));
        }
        var xml = DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(folder.resolve("out/report.xml").toFile());
        assertThat(xml.getElementsByTagName("failure").getLength()).isEqualTo(5);
        ReportFilesTest.assertIsSarif(folder.resolve("out/report.sarif"));
        String trace = folder.resolve("out/traces/fixtures.scanned.Shop.losesOne.trace.json").toString();
        assertThat(Commands.run(new ProcessBuilder(Commands.BOGORVM, "replay", trace)).status()).isEqualTo(1);
    }

    @Test
    void onlyBugsFailAScanUnlessItAsksForMore() throws Exception {
        List<String> flags = List.of("--include=Shop#sleepsForAJoin", "--include=Shop#failsAlone", "--include=Shop#startsAProcess");
        Map<String, Integer> statuses = Map.of("bug", 0, "flaky", 1, "failing", 1, "not-checkable", 4);
        for (String kind : statuses.keySet()) {
            String[] all = Stream.concat(flags.stream(), Stream.of("--fail-on=" + kind)).toArray(String[]::new);
            assertThat(scanFixtures(all).status()).as(kind).isEqualTo(statuses.get(kind));
        }
    }

    @Test
    void aBaselineAcceptsOldFindingsOnly() throws Exception {
        Path file = folder.resolve("baseline.json");
        String baseline = "--baseline=" + file;
        assertThat(scanFixtures(baseline, "--include=Shop#crosses").output()).contains("--update-baseline makes one");
        assertThat(scanFixtures(baseline, "--include=Shop#crosses", "--update-baseline").status()).isZero();

        // As an editor on Windows saves it, with a remark of the team's.
        Files.writeString(file, "\ufeff" + Files.readString(file).replace("\"name\"", "\"why\": \"old\", \"name\"").replace("\n", "\r\n"));
        Done again = scanFixtures(baseline, "--include=Shop#crossesAgain");
        assertThat(again.status()).isZero();
        assertThat(again.output()).contains("accepted by the baseline");
        assertThat(scanFixtures(baseline, "--include=Shop#crosses", "--include=Shop#losesOne").status()).isEqualTo(1);

        assertThat(scanFixtures(baseline, "--include=Shop#losesOne", "--update-baseline").status()).isZero();
        assertThat(file).content().contains("Till.move", "\"why\": \"old\"", "Till.total");
    }

    @Test
    void anEndlessTestLeavesTheOthersTheirTime() throws Exception {
        Done done = scanFixtures("--include=Stress", "--include=Shop#addsSafely", "--time-limit=6s");
        assertThat(done.status()).isZero();
        assertThat(outcomes()).isEqualTo(Map.of("addsSafely", "proved", "hammers", "bounded"));
    }

    @Test
    void theProgramsTextStaysText() throws Exception {
        Done done = scanFixtures("--include=Annotated$Hostile");
        assertThat(done.output()).contains("<b a=").doesNotContain("\u001b");
        assertThat(folder.resolve("out/index.html")).content().contains("&lt;b a=").doesNotContain("<b a=");
        DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(folder.resolve("out/report.xml").toFile());
    }

    @Test
    void aProofIsKeptUntilSomethingThatItUsesChanges() throws Exception {
        Path classes = Files.createDirectory(folder.resolve("classes")), data = Files.createDirectory(folder.resolve("data"));
        compile("Used", "class Used { static int one() { return 1; } }");
        compile("KeptTest", """
                class KeptTest {
                    @org.junit.jupiter.api.Test
                    void passes() throws Exception {
                        Thread other = new Thread(() -> { assert Used.one() == 1; });
                        other.start();
                        other.join();
                        assert getClass().getResource("flag") == null && !new java.io.File("/data/flag").exists();
                        assert !Boolean.getBoolean("flag");
                        org.junit.jupiter.api.Assertions.assertThrows(ClassNotFoundException.class, () -> Class.forName("Flag"));
                    }
                }""");
        assertThat(scanClasses()).contains("1 proved").doesNotContain("unchanged");
        compile("Unused", "class Unused { }");
        assertThat(scanClasses()).contains("1 proved; 1 unchanged since the last scan");
        assertThat(scanClasses("--recheck")).contains("1 proved").doesNotContain("unchanged");
        assertThat(scanClasses("-Dflag=true")).contains("1 always fails");

        compile("Flag", "class Flag { }");
        Path flag = Files.move(classes.resolve("Flag.class"), folder.resolve("aside"));
        for (Path file : List.of(classes.resolve("flag"), data.resolve("flag"), classes.resolve("Flag.class"))) {
            assertThat(scanClasses()).contains("1 proved");
            Files.copy(flag, file);
            assertThat(scanClasses()).as(file.toString()).contains("1 always fails");
            Files.delete(file);
        }
        Files.writeString(folder.resolve("out/proofs.json"), "{\"key\": ");
        assertThat(scanClasses()).contains("1 proved");
        compile("Used", "class Used { static int one() { return 2; } }");
        assertThat(scanClasses()).contains("1 always fails");
    }

    @Test
    void aClassThatCannotBeLoadedIsListed() throws Exception {
        compile("Base", "class Base { }");
        compile("Carts", "class Carts extends Base { @org.junit.jupiter.api.Test void fills() { } }");
        Files.delete(folder.resolve("classes/Base.class"));
        Files.createDirectory(folder.resolve("data"));
        assertThat(scanClasses()).contains("not checkable  Carts", "Base is not on the class path");
    }

    @Test
    void aProjectsFolderIsSentToItsBuild() throws Exception {
        Done done = Commands.run(new ProcessBuilder(Commands.BOGORVM, "scan", "../samples/shop", "--out=" + folder));
        assertThat(done.status()).isEqualTo(2);
        assertThat(done.output()).contains("mvn org.bogorvm:bogorvm-maven-plugin:0.1.0:scan");
    }

    private void compile(String name, String source) throws Exception {
        String file = Files.writeString(folder.resolve(name + ".java"), source).toString();
        String classes = folder.resolve("classes").toString();
        String[] words = {"-d", classes, "-cp", classes + ":" + Commands.CLASS_PATH, file};
        assertThat(ToolProvider.findFirst("javac").orElseThrow().run(System.out, System.err, words)).isZero();
    }

    private String scanClasses(String... flags) throws Exception {
        List<String> words = new ArrayList<>(List.of(Commands.BOGORVM, "scan", "classes", "--out=out", "--copy-in=/data=data"));
        words.addAll(List.of("-cp", Commands.CLASS_PATH, "--jdk", System.getProperty("java.home")));
        words.addAll(List.of(flags));
        return Commands.run(new ProcessBuilder(words).directory(folder.toFile())).output();
    }

    private Done scanFixtures(String... flags) throws Exception {
        String[] all = Stream.concat(Stream.of("--out=" + folder.resolve("out")), Stream.of(flags)).toArray(String[]::new);
        return Commands.on("scan", Commands.CLASS_PATH, all);
    }

    private Stream<JsonObject> rows() throws Exception {
        JsonObject report = JsonParser.object().from(Files.readString(folder.resolve("out/report.json")));
        return report.getArray("tests").stream().map(JsonObject.class::cast);
    }

    private Map<String, String> outcomes() throws Exception {
        Map<String, String> outcomes = new TreeMap<>();
        rows().forEach(row -> outcomes.put(row.getString("test").split("#")[1], row.getString("outcome")));
        return outcomes;
    }
}
