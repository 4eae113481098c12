package bogorvm.gradle;

import java.io.IOException;
import java.util.stream.Stream;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.UntrackedTask;

/** Finds the tests that use threads, and checks them. */
@UntrackedTask(because = "A scan knows for each test whether it has changed")
public abstract class BogorvmScan extends BogorvmTask {
    @TaskAction
    public void scan() throws IOException, InterruptedException {
        report(Stream.ofNullable(checker().scan(getTestClasses().getFiles(), getModuleFolder().get().getAsFile())).toList());
    }
}
