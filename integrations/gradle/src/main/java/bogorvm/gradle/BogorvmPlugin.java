package bogorvm.gradle;

import bogorvm.launcher.Checker;
import bogorvm.launcher.Settings;
import java.io.File;
import java.util.List;
import java.util.Map;
import org.gradle.api.Action;
import org.gradle.api.Plugin;
import org.gradle.api.Project;
import org.gradle.api.file.Directory;
import org.gradle.api.plugins.JavaPlugin;
import org.gradle.api.plugins.JavaPluginExtension;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.SourceSet;
import org.gradle.api.tasks.TaskProvider;
import org.gradle.api.tasks.testing.Test;
import org.gradle.jvm.toolchain.JavaToolchainService;
import org.gradle.language.base.plugins.LifecycleBasePlugin;
import org.gradle.process.CommandLineArgumentProvider;

/** Adds the tasks {@code bogorvmCheck} and {@code bogorvmScan}, and hands the settings to the ModelCheck tests too. */
public final class BogorvmPlugin implements Plugin<Project> {
    @Override
    public void apply(Project project) {
        BogorvmExtension extension = project.getExtensions().create("bogorvm", BogorvmExtension.class);
        project.getPlugins().withType(JavaPlugin.class, java -> configure(project, extension));
    }

    private static void configure(Project project, BogorvmExtension extension) {
        Provider<Directory> reports = project.getLayout().getBuildDirectory().dir("reports/bogorvm");
        Provider<Map<String, String>> settings = project.provider(() -> settings(project, extension, reports.get()));
        JavaPluginExtension java = project.getExtensions().getByType(JavaPluginExtension.class);
        JavaToolchainService toolchains = project.getExtensions().getByType(JavaToolchainService.class);

        Action<BogorvmTask> likeTests = task -> {
            SourceSet main = java.getSourceSets().getByName(SourceSet.MAIN_SOURCE_SET_NAME);
            SourceSet test = java.getSourceSets().getByName(SourceSet.TEST_SOURCE_SET_NAME);
            task.setGroup(LifecycleBasePlugin.VERIFICATION_GROUP);
            task.getSettings().set(settings);
            task.getSystemProperties().set(project.provider(() -> Checker.propertiesIn(testOptions(project))));
            task.getModuleOptions().set(project.provider(() -> Checker.moduleOptionsIn(testOptions(project))));
            task.getModuleFolder().set(project.getLayout().getProjectDirectory());
            task.getTestData().from(settings.map(values -> new Settings(values::get).testData()));
            task.getClasses().from(main.getOutput().getClassesDirs());
            task.getTestClasses().from(test.getOutput().getClassesDirs());
            task.getClassPath().from(project.provider(test::getRuntimeClasspath));
            task.getSources().from(test.getAllSource().getSourceDirectories(), main.getAllSource().getSourceDirectories());
            task.getLauncher().convention(toolchains.launcherFor(java.getToolchain()));
        };
        project.getTasks().register("bogorvmScan", BogorvmScan.class, task -> {
            likeTests.execute(task);
            task.setDescription("Finds the tests that use threads, and checks their schedules.");
            task.getReports().convention(reports);
        });
        TaskProvider<BogorvmCheck> check = project.getTasks().register("bogorvmCheck", BogorvmCheck.class, task -> {
            likeTests.execute(task);
            task.setDescription("Checks every thread schedule of the selected tests and main classes.");
            task.getMainClasses().set(extension.getMainClasses());
            task.getTests().set(extension.getTests());
            task.getReports().convention(reports.map(folder -> folder.dir("check")));
        });
        project.getTasks().named(LifecycleBasePlugin.CHECK_TASK_NAME, task -> task.dependsOn(check));
        project.getTasks().withType(Test.class).configureEach(test -> {
            test.getJvmArgumentProviders().add(new SettingsForTests(settings));
            // A test task shows only the line of a failure, and this one shows the schedule.
            test.shouldRunAfter(check);
        });
        project.getTasks().named(JavaPlugin.TEST_TASK_NAME, Test.class).configure(test -> {
            test.mustRunAfter(check);
            test.getJvmArgumentProviders().add(new ProofsForTests(project.provider(() -> proofs(project, check.get()))));
        });
    }

    /** The check's report, if this build brings it up to date. */
    private static String proofs(Project project, BogorvmCheck check) {
        boolean isFresh = project.getGradle().getTaskGraph().hasTask(check) && check.getEnabled();
        return isFresh ? check.getReports().file("tests/report.json").get().getAsFile().getPath() : null;
    }

    private static List<String> testOptions(Project project) {
        // These include the properties that Gradle keeps apart, such as file.encoding, and those of argument providers.
        List<String> options = project.getTasks().named(JavaPlugin.TEST_TASK_NAME, Test.class).get().getAllJvmArgs();
        return options.stream().filter(option -> !option.startsWith(ProofsForTests.OPTION)).toList();
    }

    private static Map<String, String> settings(Project project, BogorvmExtension extension, Directory reports) {
        return new Settings(name -> {
            String given = project.getProviders().gradleProperty(Settings.PREFIX + name).getOrNull();
            Object value = given == null ? extension.setting(name) : given.isEmpty() ? "true" : given;
            return switch (name) {
                case "reports" -> reports.getAsFile();
                case "projectRoot" -> project.getRootDir();
                // The daemon's working folder is not the project's.
                case "jdk", "executable" -> value != null && (name.equals("jdk") || new File(value.toString()).getParent() != null)
                        ? (given == null ? project.getProjectDir() : project.getRootDir()).toPath().resolve(value.toString())
                        : value;
                default -> value;
            };
        }).toMap();
    }

    /** Spares the tests the proofs that the check has made. It changes no result, and so is no input of the test task. */
    public static final class ProofsForTests implements CommandLineArgumentProvider {
        private static final String OPTION = "-D" + Settings.PREFIX + "checked=";

        private final Provider<String> report;

        ProofsForTests(Provider<String> report) {
            this.report = report;
        }

        @Override
        public Iterable<String> asArguments() {
            return report.isPresent() ? List.of(OPTION + report.get()) : List.of();
        }
    }

    /** System properties that are worked out only once the build script has been read. */
    public static final class SettingsForTests implements CommandLineArgumentProvider {
        private final Provider<Map<String, String>> settings;

        SettingsForTests(Provider<Map<String, String>> settings) {
            this.settings = settings;
        }

        @Input
        public List<String> getArguments() {
            return settings.get().entrySet().stream()
                    .map(setting -> "-D" + Settings.PREFIX + setting.getKey() + "=" + setting.getValue())
                    .toList();
        }

        @Override
        public Iterable<String> asArguments() {
            return getArguments();
        }
    }
}
