package bogorvm.maven;

import bogorvm.launcher.Checker;
import java.io.File;
import java.io.IOException;
import java.util.List;
import javax.inject.Inject;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.plugins.annotations.ResolutionScope;
import org.apache.maven.toolchain.ToolchainManager;
import org.eclipse.aether.RepositorySystem;

/** Checks the tests that have ModelCheck, and the tests and main classes that are named. */
@Mojo(name = "check", defaultPhase = LifecyclePhase.VERIFY, requiresDependencyResolution = ResolutionScope.TEST,
        threadSafe = true)
public final class CheckMojo extends CheckingMojo {
    /** Classes with a main method, each followed by its arguments. */
    @Parameter(property = "bogorvm.mainClasses")
    private List<String> mainClasses = List.of();

    /** More tests to check, as CLASS or CLASS#METHOD, with * for any text. */
    @Parameter(property = "bogorvm.tests")
    private List<String> tests = List.of();

    @Inject
    public CheckMojo(ToolchainManager toolchains, RepositorySystem repositories) {
        super(toolchains, repositories);
    }

    @Override
    List<Checker.Result> run(Checker checker, File classes, File testClasses) throws IOException, InterruptedException {
        // A proof from this build's tests counts if it was made under the same settings.
        if (settings(null).toMap().equals(project.getContextValue(PrepareMojo.SETTINGS))) {
            checker.leaveOutProvedSince(session.getStartTime().toInstant());
        }
        return checker.checkModule(List.of(classes), List.of(testClasses), tests, mainClasses);
    }
}
