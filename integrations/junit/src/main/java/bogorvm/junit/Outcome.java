package bogorvm.junit;

import bogorvm.launcher.Checker;
import com.grack.nanojson.JsonArray;
import com.grack.nanojson.JsonObject;
import com.grack.nanojson.JsonParser;
import com.grack.nanojson.JsonParserException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.opentest4j.AssertionFailedError;
import org.opentest4j.TestAbortedException;

/** The report on one test, in JUnit's terms. */
final class Outcome {
    private final Checker.Result result;
    private final JsonObject report;

    Outcome(Checker.Result result) throws IOException, JsonParserException {
        this(result, JsonParser.object().from(Files.readString(result.json())));
    }

    private Outcome(Checker.Result result, JsonObject report) {
        this.result = result;
        this.report = report;
    }

    /** Whether the plugin has proved all of a test earlier in this build. `file` is its JSON report, or null. */
    static boolean isProvedIn(String file, String test) throws IOException, JsonParserException {
        if (file == null || !Files.exists(Path.of(file))) {
            return false;
        }
        List<JsonObject> reports = objects(JsonParser.object().from(Files.readString(Path.of(file))).getArray("tests")).stream()
                .filter(it -> it.getString("test").equals(test) || it.getString("test").startsWith(test + "["))
                .toList();
        return !reports.isEmpty() && reports.stream().allMatch(Outcome::isVerified);
    }

    private static boolean isVerified(JsonObject report) {
        return report.getString("verdict").equals("verified");
    }

    /** Prints what a test that passes would hide, and spares the plugin a second proof. */
    void conclude(String test) throws IOException {
        if (result.passed() && (report.getBoolean("accepted") || report.has("warnings") || !report.getArray("races").isEmpty())) {
            System.out.println(result.text());
        }
        if (isVerified(report)) {
            Checker.noteProof(result, test);
        }
    }

    /** That of the invocation with this display name, if there is just one. Otherwise the worst counts for all. */
    Outcome ofInvocation(String title) {
        List<JsonObject> all = objects(report.getArray("tests"));
        List<JsonObject> named = all.stream().filter(it -> title.equals(it.getString("invocation"))).toList();
        if (named.size() != 1) {
            return this;
        }
        boolean passed = isVerified(named.get(0)) || named.get(0).getBoolean("accepted");
        return new Outcome(new Checker.Result(passed, result.text(), result.json()), named.get(0));
    }

    void throwUnlessPassed() {
        if (report.getString("verdict").equals("skipped")) {
            throw new TestAbortedException(report.getString("reason"));
        } else if (result.passed()) {
            return;
        }
        AssertionFailedError failure = new AssertionFailedError(result.text());
        List<JsonObject> involved = objects(report.getObject("violation", new JsonObject()).getArray("threads")).stream()
                .filter(thread -> thread.getBoolean("involved"))
                .toList();
        failure.setStackTrace(stack(involved.isEmpty() ? report : involved.get(0)));
        for (JsonObject thread : involved.stream().skip(1).toList()) {
            Throwable other = new Throwable(printable(thread.getString("name") + " " + thread.getString("activity")));
            other.setStackTrace(stack(thread));
            failure.addSuppressed(other);
        }
        throw failure;
    }

    /** From the user's innermost line to the outermost, which is where an IDE looks. */
    private static StackTraceElement[] stack(JsonObject holder) {
        List<JsonObject> frames = objects(holder.getArray("stack"));
        int first = 0;
        int end = frames.size();
        while (first < end && frames.get(first).getBoolean("library")) {
            first++;
        }
        while (first < end && frames.get(end - 1).getBoolean("library")) {
            end--;
        }
        return (first < end ? frames.subList(first, end) : frames).stream()
                .map(frame -> new StackTraceElement(
                        frame.getString("class"), frame.getString("method"), frame.getString("file"),
                        frame.getInt("line", -1)))
                .toArray(StackTraceElement[]::new);
    }

    private static List<JsonObject> objects(JsonArray array) {
        return array == null ? List.of() : array.stream().map(JsonObject.class::cast).toList();
    }

    private static String printable(String text) {
        return text.replaceAll("[\\p{Cc}\\p{Cf}]", "?");
    }
}
