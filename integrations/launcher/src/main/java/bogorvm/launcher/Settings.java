package bogorvm.launcher;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** The settings of a build, by their names without the prefix {@code bogorvm.}. A list has commas between its items. */
public final class Settings {
    public static final String PREFIX = "bogorvm.";
    /** The resource in which the Maven plugin hands them to the extension. */
    public static final String RESOURCE = "bogorvm.properties";

    private static final List<String> VALUES = List.of(
            "timeLimit", "memoryLimit", "maxStates", "maxDepth", "preemptions", "search", "races", "jobs", "jdk",
            "projectRoot", "patience", "memoryModel");
    private static final List<String> SWITCHES = List.of("livelocks", "acceptIncomplete");
    private static final List<String> OTHERS = List.of(
            "executable", "skip", "reports", "includes", "excludes", "testData", "scanTime", "baseline", "updateBaseline",
            "failOn", "recheck");
    /** Each with the flag of a scan that it stands for. */
    private static final Map<String, String> OF_SCAN = Map.of("scanTime", "time-limit", "memoryLimit", "memory-limit",
            "jobs", "jobs", "jdk", "jdk", "projectRoot", "project-root", "patience", "patience", "failOn", "fail-on",
            "memoryModel", "memory-model");

    private final Map<String, String> values = new TreeMap<>();

    /** The function gives null, or something blank, for a setting that is not set. */
    public Settings(Function<String, Object> lookup) {
        // A build must end even if the state space does not.
        values.put("timeLimit", "1m");
        for (List<String> names : List.of(VALUES, SWITCHES, OTHERS)) {
            for (String name : names) {
                Object value = lookup.apply(name);
                if (value instanceof List<?> list) {
                    value = String.join(",", list.stream().map(String::valueOf).toList());
                }
                if (value != null && !value.toString().isBlank()) {
                    values.put(name, value.toString().strip());
                }
            }
        }
    }

    public Map<String, String> toMap() {
        return new TreeMap<>(values);
    }

    /** Null if it is not set. */
    public String get(String name) {
        return values.get(name);
    }

    public boolean isOn(String name) {
        return Boolean.parseBoolean(values.get(name));
    }

    /** The folders of which the checked code gets a copy, relative to its module. */
    public List<String> testData() {
        String[] folders = values.getOrDefault("testData", "src/test/resources").split(",");
        return Arrays.stream(folders).map(String::strip).filter(folder -> !folder.isEmpty()).toList();
    }

    List<String> flags() {
        List<String> flags = new ArrayList<>();
        values.forEach((name, value) -> {
            String flag = "--" + name.replaceAll("\\p{Upper}", "-$0").toLowerCase(Locale.ROOT);
            if (VALUES.contains(name)) {
                flags.add(flag + "=" + value);
            } else if (SWITCHES.contains(name) && isOn(name)) {
                flags.add(flag);
            }
        });
        return flags;
    }

    List<String> flagsOfScan(Path module) {
        List<String> flags = filters();
        values.forEach((name, value) -> {
            if (OF_SCAN.containsKey(name)) {
                flags.add("--" + OF_SCAN.get(name) + "=" + value.replace(", ", ","));
            }
        });
        Path baseline = module.resolve(values.getOrDefault("baseline", "bogorvm-baseline.json"));
        if (values.containsKey("baseline") || isOn("updateBaseline") || Files.exists(baseline)) {
            flags.add("--baseline=" + baseline);
        }
        flags.addAll(isOn("updateBaseline") ? List.of("--update-baseline") : List.of());
        flags.addAll(isOn("recheck") ? List.of("--recheck") : List.of());
        return flags;
    }

    /** The flags that only a check of tests takes. */
    List<String> filters() {
        List<String> flags = new ArrayList<>();
        for (String kind : List.of("include", "exclude")) {
            for (String pattern : values.getOrDefault(kind + "s", "").split(",")) {
                if (!pattern.isBlank()) {
                    flags.add("--" + kind + "=" + pattern.strip());
                }
            }
        }
        return flags;
    }
}
