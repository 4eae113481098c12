package bogorvm.maven;

import bogorvm.launcher.Settings;
import java.io.File;
import java.util.List;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;

/** The parameters that all goals take. */
abstract class SettingsMojo extends AbstractMojo {
    @Parameter(defaultValue = "${project}", readonly = true, required = true)
    MavenProject project;

    @Parameter(defaultValue = "${session}", readonly = true, required = true)
    MavenSession session;

    /** The bogorvm command. Without it, the environment variable BOGORVM, else the one on PATH, else ours. */
    @Parameter(property = "bogorvm.executable")
    private String executable;

    /** For each test or main class, such as 30s or 5m. One minute by default. */
    @Parameter(property = "bogorvm.timeLimit")
    private String timeLimit;

    /** Such as 2G. */
    @Parameter(property = "bogorvm.memoryLimit")
    private String memoryLimit;

    /** Stop after storing this many states. */
    @Parameter(property = "bogorvm.maxStates")
    private Long maxStates;

    /** Follow no schedule beyond this many steps. */
    @Parameter(property = "bogorvm.maxDepth")
    private Integer maxDepth;

    /** Cover only the schedules that preempt a thread at most this often. */
    @Parameter(property = "bogorvm.preemptions")
    private Integer preemptions;

    /** auto, dfs, bfs, greedy, astar, random, pct or pos. */
    @Parameter(property = "bogorvm.search")
    private String search;

    /** warn, error or off. */
    @Parameter(property = "bogorvm.races")
    private String races;

    /** How many threads search. */
    @Parameter(property = "bogorvm.jobs")
    private Integer jobs;

    /** Also look for runs that never end. */
    @Parameter(property = "bogorvm.livelocks")
    private boolean livelocks;

    /** Let the build pass if a bound ends a search with nothing found. */
    @Parameter(property = "bogorvm.acceptIncomplete")
    private boolean acceptIncomplete;

    /** Check only the tests that match one of these patterns. */
    @Parameter(property = "bogorvm.includes")
    private List<String> includes;

    /** Leave out the tests that match one of these patterns. */
    @Parameter(property = "bogorvm.excludes")
    private List<String> excludes;

    /** Folders of the module that the checked code gets a copy of. By default src/test/resources. */
    @Parameter(property = "bogorvm.testData")
    private List<String> testData;

    /** How long threads that could run may stall in one run, such as 100ms. One second by default. */
    @Parameter(property = "bogorvm.patience")
    private String patience;

    /** What a read may see: java or sc. By default java, or sc where that search grows too big. */
    @Parameter(property = "bogorvm.memoryModel")
    private String memoryModel;

    /** For the whole scan of a module. Five minutes by default. */
    @Parameter(property = "bogorvm.scanTime")
    private String scanTime;

    /** The kinds of finding that fail a scan. By default bug. */
    @Parameter(property = "bogorvm.failOn")
    private List<String> failOn;

    /** The file of a scan's accepted findings. By default the module's bogorvm-baseline.json, if it has one. */
    @Parameter(property = "bogorvm.baseline")
    private String baseline;

    /** Accept all that this scan finds. */
    @Parameter(property = "bogorvm.updateBaseline")
    private boolean updateBaseline;

    /** Also check the tests that an earlier scan has proved, and that are unchanged. */
    @Parameter(property = "bogorvm.recheck")
    private boolean recheck;

    /** Check nothing. */
    @Parameter(property = "bogorvm.skip")
    private boolean skip;

    /** The JDK whose class library runs. Without it, the toolchain's, else Maven's own. */
    @Parameter(property = "bogorvm.jdk")
    private File jdk;

    /** Where reports and traces go. */
    @Parameter(property = "bogorvm.reports", defaultValue = "${project.build.directory}/bogorvm")
    private File reports;

    /** `usualJdk` counts unless one is set, and may be null. */
    Settings settings(String usualJdk) {
        return new Settings(name -> switch (name) {
            case "timeLimit" -> timeLimit;
            case "memoryLimit" -> memoryLimit;
            case "maxStates" -> maxStates;
            case "maxDepth" -> maxDepth;
            case "preemptions" -> preemptions;
            case "search" -> search;
            case "races" -> races;
            case "jobs" -> jobs;
            case "livelocks" -> livelocks;
            case "acceptIncomplete" -> acceptIncomplete;
            case "includes" -> includes;
            case "excludes" -> excludes;
            case "testData" -> testData;
            case "patience" -> patience;
            case "memoryModel" -> memoryModel;
            case "scanTime" -> scanTime;
            case "failOn" -> failOn;
            case "baseline" -> baseline;
            case "updateBaseline" -> updateBaseline;
            case "recheck" -> recheck;
            case "skip" -> skip;
            case "executable" -> command();
            case "jdk" -> jdk != null ? jdk : usualJdk;
            case "reports" -> reports;
            case "projectRoot" -> session.getRequest().getMultiModuleProjectDirectory();
            default -> null;
        });
    }

    /** Maven and the tests' JVM have different working folders, so a relative path is made absolute. */
    private String command() {
        boolean isPath = executable != null && new File(executable).getParent() != null;
        return isPath ? new File(session.getExecutionRootDirectory()).toPath().resolve(executable).toString() : executable;
    }
}
