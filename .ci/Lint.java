import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/**
 * Runs {@code javac -Xlint:all} on each source alone, since test programs share class names, and fails at a warning.
 * The arguments are a scratch folder, the classes of the API, then the sources.
 */
public class Lint {
    private static final Pattern RELEASE = Pattern.compile("^// release: *(\\d+)", Pattern.MULTILINE);

    public static void main(String[] args) throws IOException {
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        boolean failed = false;
        for (int i = 2; i < args.length; i++) {
            Path source = Path.of(args[i]);
            Matcher header = RELEASE.matcher(Files.readString(source));
            String release = header.find() ? header.group(1) : "17";
            if (Integer.parseInt(release) > Runtime.version().feature()) {
                System.out.println("left out: " + source + " needs JDK " + release);
                continue;
            }
            String output = Files.createDirectories(Path.of(args[0], Integer.toString(i))).toString();
            List<String> options = List.of("-Xlint:all", "-proc:none", "--release", release, "-cp", args[1], "-d", output);
            DiagnosticCollector<JavaFileObject> found = new DiagnosticCollector<>();
            try (StandardJavaFileManager files = javac.getStandardFileManager(null, null, StandardCharsets.UTF_8)) {
                javac.getTask(null, files, found, options, null, files.getJavaFileObjects(source)).call();
            }
            for (Diagnostic<?> each : found.getDiagnostics()) {
                // Some programs are about Unsafe, and no annotation silences the warning for that.
                if (!each.getCode().equals("compiler.warn.sun.proprietary")) {
                    System.out.println(each);
                    failed = true;
                }
            }
        }
        System.exit(failed ? 1 : 0);
    }
}
