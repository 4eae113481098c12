package bogorvm.maven;

import bogorvm.launcher.Checker;
import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import javax.inject.Inject;
import org.apache.maven.plugins.annotations.Execute;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.ResolutionScope;
import org.apache.maven.toolchain.ToolchainManager;
import org.eclipse.aether.RepositorySystem;

/** Compiles the tests, finds those that use threads, and checks them. It needs no entry in the pom. */
@Mojo(name = "scan", requiresDependencyResolution = ResolutionScope.TEST, threadSafe = true)
@Execute(phase = LifecyclePhase.PROCESS_TEST_CLASSES)
public final class ScanMojo extends CheckingMojo {
    @Inject
    public ScanMojo(ToolchainManager toolchains, RepositorySystem repositories) {
        super(toolchains, repositories);
    }

    @Override
    List<Checker.Result> run(Checker checker, File classes, File testClasses) throws IOException, InterruptedException {
        return Stream.ofNullable(checker.scan(List.of(testClasses), project.getBasedir())).toList();
    }
}
