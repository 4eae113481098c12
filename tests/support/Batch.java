import javax.tools.ToolProvider;

/** Compiles many programs in one JVM. The arguments are the API's sources, then triples: release, output folder, source. */
public class Batch {
    public static void main(String[] args) {
        for (int i = 1; i < args.length; i += 3) {
            int status = ToolProvider.getSystemJavaCompiler().run(null, null, null, "-g", "-nowarn", "-proc:none",
                    "-encoding", "UTF-8", "--release", args[i], "-cp", args[0], "-implicit:none",
                    "-d", args[i + 1], args[i + 2]);
            if (status != 0) {
                System.exit(status);
            }
        }
    }
}
