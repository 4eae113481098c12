package bogorvm.launcher;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Checks the classes of one module. */
public final class Checker {
    private static final List<Integer> VERDICT_STATUSES = List.of(0, 1, 3, 4);
    /** Each flag with the ending of its file. */
    private static final String[][] REPORTS = {{"json", "json"}, {"junit", "xml"}, {"sarif", "sarif"}, {"html", "html"}};
    /** These say where the real JVM keeps its files and classes. The checker has a JVM of its own. */
    private static final Set<String> NEVER_PASSED = Set.of("java.home", "java.class.path", "jdk.module.path",
            "surefire.real.class.path", "surefire.test.class.path");
    private static final String PROOF = "proved.txt";
    private static final List<String> MODULE_OPTIONS = List.of("--add-opens", "--add-exports");

    private final Executable executable;
    private final Settings settings;
    private final Path reports;
    private final Consumer<String> progress;
    private final List<String> common = new ArrayList<>();
    private final List<String> provedAlready = new ArrayList<>();
    private final Map<String, String> properties = new TreeMap<>();

    /**
     * @param passed whether the build may go on
     * @param text the report
     * @param json where the JSON report is
     */
    public record Result(boolean passed, String text, Path json) { }

    /** Files that do not exist are left out, as a JVM leaves them out. */
    public Checker(Settings settings, Collection<File> classPath, Collection<File> sources, Path reports,
            Consumer<String> progress) throws InterruptedException {
        this.executable = new Executable(settings.get("executable"));
        this.settings = settings;
        this.reports = reports.toAbsolutePath();
        this.progress = progress;
        existing(classPath).forEach(entry -> common.add("--class-path=" + entry));
        existing(sources).forEach(folder -> common.add("--source-path=" + folder));
    }

    /** System properties for the checked code. Later ones take precedence. */
    public void setProperties(Map<?, ?> properties) {
        properties.forEach((name, value) -> this.properties.put(name.toString(), Objects.toString(value, "")));
        this.properties.keySet().removeAll(NEVER_PASSED);
    }

    /** The system properties among a JVM's options. */
    public static Map<String, String> propertiesIn(Collection<String> options) {
        Map<String, String> properties = new TreeMap<>();
        for (String option : options) {
            if (option.startsWith("-D")) {
                String[] parts = option.substring(2).split("=", 2);
                properties.put(parts[0], parts.length == 2 ? parts[1] : "");
            }
        }
        return properties;
    }

    /**
     * The options among a JVM's that open or export a package, each as one word. Nothing else of a JVM's options but its
     * properties reaches the checker, so an agent such as JaCoCo's does not run there.
     */
    public static List<String> moduleOptionsIn(Collection<String> options) {
        List<String> found = new ArrayList<>();
        for (Iterator<String> words = options.iterator(); words.hasNext(); ) {
            String word = words.next();
            if (MODULE_OPTIONS.contains(word) && words.hasNext()) {
                found.add(word + "=" + words.next());
            } else if (MODULE_OPTIONS.stream().anyMatch(option -> word.startsWith(option + "="))) {
                found.add(word);
            }
        }
        return found;
    }

    /** Opens and exports for the checked code what these options of a JVM do. */
    public void setJvmOptions(Collection<String> options) {
        common.addAll(moduleOptionsIn(options));
    }

    /** Copies in the test data of the module in this folder. Tests name it by a relative path or by an absolute one. */
    public void setModuleFolder(File module) {
        for (String name : settings.testData()) {
            Path folder = module.toPath().toAbsolutePath().resolve(name).normalize();
            for (String place : new LinkedHashSet<>(List.of(name, folder.toString()))) {
                // The checker takes the first equals sign for the end of the program's path.
                if (Files.isDirectory(folder) && !place.contains("=")) {
                    common.add("--copy-in=" + place + "=" + folder);
                }
            }
        }
    }

    /** Notes beside a check's reports that it has proved this test. */
    public static void noteProof(Result result, String test) throws IOException {
        Files.writeString(result.json.resolveSibling(PROOF), test);
    }

    /** Leaves out the tests of which the extension has noted a proof since this time. */
    public void leaveOutProvedSince(Instant start) throws IOException {
        Path folder = reports.resolve("junit");
        try (Stream<Path> files = Files.isDirectory(folder) ? Files.walk(folder, 2) : Stream.empty()) {
            for (Path file : files.filter(it -> it.endsWith(PROOF)).sorted().toList()) {
                if (Files.getLastModifiedTime(file).toInstant().isAfter(start)) {
                    provedAlready.add(Files.readString(file));
                }
            }
        }
    }

    /** Checks all of the module's tests that use threads. Gives null if it has no test classes. */
    public Result scan(Collection<File> testClasses, File module) throws IOException, InterruptedException {
        List<String> arguments = new ArrayList<>(existing(testClasses));
        if (arguments.isEmpty()) {
            return null;
        }
        Path folder = Files.createDirectories(reports.resolve("scan"));
        arguments.addAll(settings.flagsOfScan(module.toPath().toAbsolutePath()));
        arguments.addAll(common);
        arguments.add("--out=" + folder);
        // Our own settings would make every test count as changed.
        properties.keySet().removeIf(name -> name.startsWith(Settings.PREFIX));
        properties.forEach((property, value) -> arguments.add("-D" + property + "=" + value));
        Files.deleteIfExists(folder.resolve("report.json"));
        int status = run("scan", "the tests", arguments, folder);
        return new Result(status == 0, Files.readString(folder.resolve("report.txt")).stripTrailing(), folder.resolve("report.json"));
    }

    private static List<String> existing(Collection<File> files) {
        return files.stream().filter(File::exists).map(File::getAbsolutePath).toList();
    }

    /** Checks the tests with {@code @ModelCheck}, those that match a pattern, and main classes with their arguments. */
    public List<Result> checkModule(Collection<File> classes, Collection<File> testClasses, List<String> tests,
            List<String> mainClasses) throws IOException, InterruptedException {
        List<Result> results = new ArrayList<>();
        if (!existing(testClasses).isEmpty()) {
            List<String> flags = new ArrayList<>(List.of("--annotated"));
            tests.forEach(pattern -> flags.add("--test=" + pattern));
            provedAlready.forEach(test -> flags.add("--exclude=" + test));
            Result result = checkTests("tests", testClasses, flags);
            StringBuilder earlier = new StringBuilder();
            provedAlready.forEach(test -> earlier.append("verified when it ran as a test: ").append(test).append('\n'));
            results.add(new Result(result.passed, earlier + result.text, result.json));
        }
        List<String> inputs = new ArrayList<>(existing(testClasses));
        inputs.addAll(existing(classes));
        for (String main : inputs.isEmpty() ? List.<String>of() : mainClasses) {
            List<String> words = List.of(main.strip().split("\\s+"));
            List<String> arguments = new ArrayList<>(inputs);
            arguments.addAll(List.of("--main=" + words.get(0), "--"));
            arguments.addAll(words.subList(1, words.size()));
            Result result = check(String.join("-", words), arguments);
            results.add(new Result(result.passed, "main " + main.strip() + "\n" + result.text, result.json));
        }
        return results;
    }

    /** The reports are named after {@code name}. */
    public Result checkTests(String name, Collection<File> inputs, List<String> flags)
            throws IOException, InterruptedException {
        List<String> arguments = new ArrayList<>(existing(inputs));
        arguments.addAll(settings.filters());
        arguments.addAll(flags);
        return check(name, arguments);
    }

    private Result check(String name, List<String> particulars) throws IOException, InterruptedException {
        Path folder = Files.createDirectories(reports.resolve(fileName(name)));
        List<String> arguments = settings.flags();
        arguments.addAll(common);
        properties.forEach((property, value) -> arguments.add("-D" + property + "=" + value));
        for (String[] report : REPORTS) {
            Path file = folder.resolve("report." + report[1]);
            Files.deleteIfExists(file);
            arguments.add("--" + report[0] + "=" + file);
        }
        arguments.add("--save-dir=" + folder);
        arguments.addAll(particulars);

        int status = run("check", name, arguments, folder);
        String hint = status == 1 ? "\nthe reports, and traces for `bogorvm replay`, are in " + folder : "";
        String page = "\nthe page is " + folder.resolve("report.html").toUri();
        String text = Files.readString(folder.resolve("report.txt"));
        return new Result(status == 0, (text + hint).stripTrailing() + page, folder.resolve("report.json"));
    }

    /** Gives the exit status, once there is a report in the folder. */
    private int run(String command, String name, List<String> arguments, Path folder) throws IOException, InterruptedException {
        StringBuffer errors = new StringBuffer();
        Consumer<String> log = progress.andThen(line -> errors.append('\n').append(line));
        int status = executable.run(command, arguments, folder.resolve("report.txt"), log);
        if (!VERDICT_STATUSES.contains(status) || !Files.exists(folder.resolve("report.json"))) {
            throw new LaunchException("bogorvm gave no verdict on " + name + " (exit status " + status + ")" + errors);
        }
        return status;
    }

    /** Short, and safe on any file system and in any locale. */
    private static String fileName(String name) {
        String plain = name.replaceAll("[^\\w.-]", "-");
        boolean fits = plain.equals(name) && name.length() <= 150;
        return fits ? name : plain.substring(0, Math.min(plain.length(), 150)) + "-" + Integer.toHexString(name.hashCode());
    }
}
