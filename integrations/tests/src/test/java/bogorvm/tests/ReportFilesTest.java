package bogorvm.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SpecVersion;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Document;
import org.w3c.dom.Element;

class ReportFilesTest {
    @TempDir
    static Path folder;
    private static JsonNode sarif;
    private static String text;

    @BeforeAll
    static void checkEveryKindOfResult() throws Exception {
        text = Commands.check("--test", "*Cases", "--test", "Annotated.Hostile", "--test", "Annotated#*Bound*",
                "--sarif", folder + "/report.sarif", "--junit", folder + "/new/report.xml", "--project-root", "..").output();
        sarif = new ObjectMapper().readTree(folder.resolve("report.sarif").toFile());
    }

    static void assertIsSarif(Path file) throws Exception {
        JsonNode content = new ObjectMapper().readTree(file.toFile());
        try (InputStream schema = ReportFilesTest.class.getResourceAsStream("/schema/sarif-schema-2.1.0.json")) {
            assertThat(JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V7).getSchema(schema).validate(content)).isEmpty();
        }
    }

    @Test
    void sarifFitsItsSchema() throws Exception {
        assertIsSarif(folder.resolve("report.sarif"));
        assertThat(sarif.findValuesAsText("ruleId")).contains("assertion", "deadlock", "livelock", "incomplete", "unsupported");
    }

    @Test
    void sarifPointsAtLinesOfTheProject() throws Exception {
        for (JsonNode result : sarif.at("/runs/0/results")) {
            assertThat(result.at("/locations/0/physicalLocation/artifactLocation/uri").asText())
                    .startsWith("tests/src/test/java/fixtures/");
        }
        JsonNode result = sarif.at("/runs/0/results").findParents("ruleId").stream()
                .filter(each -> each.at("/message/text").asText().contains("#throwsMarkup")).findAny().orElseThrow();
        JsonNode place = result.at("/locations/0/physicalLocation");
        List<String> source = Files.readAllLines(Path.of("..", place.at("/artifactLocation/uri").asText()));
        assertThat(source.get(place.at("/region/startLine").asInt() - 1)).contains("assertEquals(2, Counter.racy(), TEXT");
        assertThat(result.at("/codeFlows/0/threadFlows")).hasSize(2);
        assertThat(result.findValuesAsText("executionOrder")).hasSizeGreaterThan(4).doesNotHaveDuplicates();
        assertThat(String.join("", result.findValuesAsText("text"))).contains("{{0}}").doesNotContain("\u001b", "](");
    }

    @Test
    void junitXmlKeepsTextAsText() throws Exception {
        Document report = DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(folder.resolve("new/report.xml").toFile());
        Element all = report.getDocumentElement();
        for (String[] total : new String[][] {{"tests", "testcase"}, {"failures", "failure"}, {"errors", "error"}, {"skipped", "skipped"}}) {
            assertThat(report.getElementsByTagName(total[1]).getLength()).isPositive().hasToString(all.getAttribute(total[0]));
        }
        Element failure = (Element) report.getElementsByTagName("failure").item(0);
        assertThat(failure.getAttribute("message")).contains("<b a=\"1\">&amp;]]>");
        assertThat(failure.getTextContent()).contains("<b a=\"1\">&amp;]]> \\u{0}\\u{1b}[31m", "how it happens");
        assertThat(report.getElementsByTagName("b").getLength()).isZero();
    }

    @Test
    void aMessageCannotPassForAVerdict() {
        assertThat(text).contains("     | verified: no schedule fails").doesNotContain("\u001b");
    }
}
