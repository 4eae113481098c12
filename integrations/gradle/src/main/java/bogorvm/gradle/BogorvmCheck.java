package bogorvm.gradle;

import java.io.IOException;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.TaskAction;
import org.gradle.work.DisableCachingByDefault;

/** Checks the tests that have ModelCheck, and the tests and main classes that are named. */
@DisableCachingByDefault(because = "Saved traces hold absolute paths")
public abstract class BogorvmCheck extends BogorvmTask {
    @Input
    public abstract ListProperty<String> getMainClasses();

    @Input
    public abstract ListProperty<String> getTests();

    @TaskAction
    public void check() throws IOException, InterruptedException {
        report(checker().checkModule(
                getClasses().getFiles(), getTestClasses().getFiles(), getTests().get(), getMainClasses().get()));
    }
}
