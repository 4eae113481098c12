package bogorvm.gradle;

import bogorvm.launcher.Checker;
import bogorvm.launcher.Executable;
import bogorvm.launcher.Settings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import javax.inject.Inject;
import org.gradle.api.DefaultTask;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.MapProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Classpath;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.InputFiles;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.Nested;
import org.gradle.api.tasks.OutputDirectory;
import org.gradle.api.tasks.PathSensitive;
import org.gradle.api.tasks.PathSensitivity;
import org.gradle.api.tasks.VerificationException;
import org.gradle.jvm.toolchain.JavaLauncher;
import org.gradle.work.DisableCachingByDefault;

/** Starts the checker as the {@code test} task would start a JVM. */
@DisableCachingByDefault(because = "Saved traces hold absolute paths")
public abstract class BogorvmTask extends DefaultTask {
    @Inject
    @SuppressWarnings("this-escape")
    protected BogorvmTask() {
        onlyIf("bogorvm.skip is not set", task -> !((BogorvmTask) task).settings().isOn("skip"));
        onlyIf("there are classes", task -> ((BogorvmTask) task).hasClasses());
    }

    /** Those of the {@code bogorvm} block, by name. */
    @Input
    public abstract MapProperty<String, String> getSettings();

    /** For the checked code. By default those of the {@code test} task. */
    @Input
    public abstract MapProperty<String, String> getSystemProperties();

    /** The options that open or export packages. By default those of the {@code test} task. */
    @Input
    public abstract ListProperty<String> getModuleOptions();

    /** The folder to which the setting {@code testData} is relative. */
    @Internal
    public abstract DirectoryProperty getModuleFolder();

    /** What that setting names, so that a change in it makes the task run again. */
    @InputFiles
    @PathSensitive(PathSensitivity.RELATIVE)
    public abstract ConfigurableFileCollection getTestData();

    @Classpath
    public abstract ConfigurableFileCollection getClasses();

    @Classpath
    public abstract ConfigurableFileCollection getTestClasses();

    @Classpath
    public abstract ConfigurableFileCollection getClassPath();

    /** They are only quoted in reports. */
    @Internal
    public abstract ConfigurableFileCollection getSources();

    @Nested
    public abstract Property<JavaLauncher> getLauncher();

    @OutputDirectory
    public abstract DirectoryProperty getReports();

    /** Another version may give another verdict. */
    @Input
    public String getCheckerVersion() throws InterruptedException {
        return new Executable(settings().get("executable")).version();
    }

    private boolean hasClasses() {
        return !getClasses().plus(getTestClasses()).getAsFileTree().isEmpty();
    }

    private Settings settings() {
        return new Settings(getSettings().get()::get);
    }

    Checker checker() throws InterruptedException {
        Map<String, String> values = new HashMap<>(getSettings().get());
        values.putIfAbsent("jdk", getLauncher().get().getMetadata().getInstallationPath().getAsFile().getPath());
        Checker checker = new Checker(new Settings(values::get), getClassPath().getFiles(), getSources().getFiles(),
                getReports().get().getAsFile().toPath(), getLogger()::lifecycle);
        checker.setProperties(getSystemProperties().get());
        checker.setJvmOptions(getModuleOptions().get());
        checker.setModuleFolder(getModuleFolder().get().getAsFile());
        return checker;
    }

    void report(List<Checker.Result> results) {
        results.stream().filter(Checker.Result::passed).forEach(result -> getLogger().lifecycle("{}", result.text()));
        String failures = results.stream()
                .filter(result -> !result.passed())
                .map(Checker.Result::text)
                .collect(Collectors.joining("\n\n"));
        if (!failures.isEmpty()) {
            throw new VerificationException(failures);
        }
    }
}
