package bogorvm.maven;

import bogorvm.launcher.Checker;
import bogorvm.launcher.LaunchException;
import bogorvm.launcher.Settings;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.inject.Inject;
import org.apache.maven.artifact.DependencyResolutionRequiredException;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.plugins.annotations.ResolutionScope;
import org.apache.maven.project.MavenProject;
import org.apache.maven.toolchain.Toolchain;
import org.apache.maven.toolchain.ToolchainManager;

/** Checks the tests that have ModelCheck, and the tests and main classes that are named. */
@Mojo(name = "check", defaultPhase = LifecyclePhase.VERIFY, requiresDependencyResolution = ResolutionScope.TEST,
        threadSafe = true)
public final class CheckMojo extends SettingsMojo {
    private final ToolchainManager toolchains;

    /** Classes with a main method, each followed by its arguments. */
    @Parameter(property = "bogorvm.mainClasses")
    private List<String> mainClasses = List.of();

    /** More tests to check, as CLASS or CLASS#METHOD, with * for any text. */
    @Parameter(property = "bogorvm.tests")
    private List<String> tests = List.of();

    /** Maven's usual switch skips this goal too. */
    @Parameter(property = "skipTests")
    private boolean skipTests;

    @Parameter(property = "maven.test.skip", readonly = true)
    private boolean skipCompilingTests;

    @Inject
    public CheckMojo(ToolchainManager toolchains) {
        this.toolchains = toolchains;
    }

    @Override
    public void execute() throws MojoExecutionException, MojoFailureException {
        Settings settings = settings(toolchainJdk());
        File classes = new File(project.getBuild().getOutputDirectory());
        File testClasses = new File(project.getBuild().getTestOutputDirectory());
        if (settings.isOn("skip") || skipTests || skipCompilingTests) {
            getLog().info("Checks are skipped.");
            return;
        } else if (!classes.exists() && !testClasses.exists()) {
            getLog().info("There are no classes to check.");
            return;
        }
        try {
            List<File> classPath = project.getTestClasspathElements().stream().map(File::new).toList();
            Checker checker = new Checker(settings, classPath, sources(), Path.of(settings.get("reports")), getLog()::info);
            Surefire surefire = new Surefire(project, session.getUserProperties());
            checker.setProperties(surefire.systemProperties());
            checker.setJvmOptions(surefire.jvmOptions());
            checker.setModuleFolder(project.getBasedir());
            report(checker.checkModule(List.of(classes), List.of(testClasses), tests, mainClasses));
        } catch (LaunchException failure) {
            throw new MojoExecutionException(failure.getMessage());
        } catch (IOException | DependencyResolutionRequiredException failure) {
            throw new MojoExecutionException("cannot run bogorvm", failure);
        } catch (InterruptedException interrupt) {
            Thread.currentThread().interrupt();
            throw new MojoExecutionException("the check was cancelled", interrupt);
        }
    }

    private void report(List<Checker.Result> results) throws MojoFailureException {
        for (Checker.Result result : results) {
            result.text().lines().forEach(result.passed() ? getLog()::info : getLog()::error);
        }
        if (!results.stream().allMatch(Checker.Result::passed)) {
            throw new MojoFailureException("bogorvm did not verify " + project.getArtifactId() + "; its report is above");
        }
    }

    private String toolchainJdk() {
        Toolchain toolchain = toolchains.getToolchainFromBuildContext("jdk", session);
        String java = toolchain == null ? null : toolchain.findTool("java");
        return java == null ? System.getProperty("java.home") : new File(java).getParentFile().getParent();
    }

    /** This module's, then those of the others in the build, since a trace may lead into them. */
    private List<File> sources() {
        List<String> roots = new ArrayList<>(project.getTestCompileSourceRoots());
        roots.addAll(project.getCompileSourceRoots());
        for (MavenProject other : session.getAllProjects()) {
            roots.addAll(other.getCompileSourceRoots());
        }
        return roots.stream().distinct().map(File::new).toList();
    }
}
