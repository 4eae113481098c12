package bogorvm.gradle;

import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Property;

/** The {@code bogorvm} block of a build script. A Gradle property such as {@code -Pbogorvm.skip} takes precedence. */
public abstract class BogorvmExtension {
    /** The bogorvm command. Without it, the environment variable BOGORVM, else the one on PATH, else ours. */
    public abstract Property<String> getExecutable();

    /** Classes with a main method, each followed by its arguments. */
    public abstract ListProperty<String> getMainClasses();

    /** Tests to check besides those with ModelCheck, as CLASS or CLASS#METHOD, with * for any text. */
    public abstract ListProperty<String> getTests();

    /** Check only the tests that match one of these patterns. */
    public abstract ListProperty<String> getIncludes();

    /** Leave out the tests that match one of these patterns. */
    public abstract ListProperty<String> getExcludes();

    /** Folders of the project that the checked code gets a copy of. By default src/test/resources. */
    public abstract ListProperty<String> getTestData();

    /** For each test or main class, such as 30s or 5m. One minute by default. */
    public abstract Property<String> getTimeLimit();

    /** Such as 2G. */
    public abstract Property<String> getMemoryLimit();

    public abstract Property<Number> getMaxStates();

    public abstract Property<Integer> getMaxDepth();

    /** Cover only the schedules that preempt a thread at most this often. */
    public abstract Property<Integer> getPreemptions();

    /** auto, dfs, bfs, greedy, astar, random, pct or pos. */
    public abstract Property<String> getSearch();

    /** warn, error or off. */
    public abstract Property<String> getRaces();

    public abstract Property<Integer> getJobs();

    public abstract Property<Boolean> getLivelocks();

    /** Let the build pass if a bound ends a search with nothing found. */
    public abstract Property<Boolean> getAcceptIncomplete();

    /** How long threads that could run may stall in one run, such as 100ms. One second by default. */
    public abstract Property<String> getPatience();

    /** What a read may see: java or sc. By default java, or sc where that search grows too big. */
    public abstract Property<String> getMemoryModel();

    /** For the whole scan of a project. Five minutes by default. */
    public abstract Property<String> getScanTime();

    /** The kinds of finding that fail a scan. By default bug. */
    public abstract ListProperty<String> getFailOn();

    /** The file of a scan's accepted findings. By default the project's bogorvm-baseline.json, if it has one. */
    public abstract Property<String> getBaseline();

    public abstract Property<Boolean> getSkip();

    /** The folder of the JDK whose class library runs. Without it, the toolchain's. */
    public abstract Property<String> getJdk();

    /** Null if it is not set. */
    Object setting(String name) {
        return switch (name) {
            case "executable" -> getExecutable().getOrNull();
            case "includes" -> getIncludes().getOrNull();
            case "excludes" -> getExcludes().getOrNull();
            case "testData" -> getTestData().getOrNull();
            case "timeLimit" -> getTimeLimit().getOrNull();
            case "memoryLimit" -> getMemoryLimit().getOrNull();
            case "maxStates" -> getMaxStates().getOrNull();
            case "maxDepth" -> getMaxDepth().getOrNull();
            case "preemptions" -> getPreemptions().getOrNull();
            case "search" -> getSearch().getOrNull();
            case "races" -> getRaces().getOrNull();
            case "jobs" -> getJobs().getOrNull();
            case "livelocks" -> getLivelocks().getOrNull();
            case "acceptIncomplete" -> getAcceptIncomplete().getOrNull();
            case "patience" -> getPatience().getOrNull();
            case "memoryModel" -> getMemoryModel().getOrNull();
            case "scanTime" -> getScanTime().getOrNull();
            case "failOn" -> getFailOn().getOrNull();
            case "baseline" -> getBaseline().getOrNull();
            case "skip" -> getSkip().getOrNull();
            case "jdk" -> getJdk().getOrNull();
            default -> null;
        };
    }
}
