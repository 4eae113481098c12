import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;

/**
 * Runs {@code javac -Xlint:all -Werror} on each source alone, since test programs share class names.
 * The arguments are a scratch folder, the classes of the API, then the sources.
 */
public class Lint {
    private static final Pattern RELEASE = Pattern.compile("^// release: *(\\d+)", Pattern.MULTILINE);

    public static void main(String[] args) throws IOException {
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
            failed |= 0 != ToolProvider.getSystemJavaCompiler().run(null, null, null, "-Xlint:all", "-Werror",
                    "-proc:none", "-encoding", "UTF-8", "--release", release, "-cp", args[1], "-d", output, args[i]);
        }
        System.exit(failed ? 1 : 0);
    }
}
