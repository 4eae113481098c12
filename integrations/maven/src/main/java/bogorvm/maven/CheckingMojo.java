package bogorvm.maven;

import bogorvm.launcher.Checker;
import bogorvm.launcher.LaunchException;
import bogorvm.launcher.Settings;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.artifact.DependencyResolutionRequiredException;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;
import org.apache.maven.toolchain.Toolchain;
import org.apache.maven.toolchain.ToolchainManager;
import org.eclipse.aether.RepositorySystem;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.collection.CollectRequest;
import org.eclipse.aether.graph.Dependency;
import org.eclipse.aether.resolution.DependencyRequest;
import org.eclipse.aether.resolution.DependencyResolutionException;

/** A goal that starts the checker as Surefire would start a JVM. */
abstract class CheckingMojo extends SettingsMojo {
    private final ToolchainManager toolchains;
    private final RepositorySystem repositories;

    /** Maven's usual switch skips this goal too. */
    @Parameter(property = "skipTests")
    private boolean skipTests;

    @Parameter(property = "maven.test.skip", readonly = true)
    private boolean skipCompilingTests;

    CheckingMojo(ToolchainManager toolchains, RepositorySystem repositories) {
        this.toolchains = toolchains;
        this.repositories = repositories;
    }

    abstract List<Checker.Result> run(Checker checker, File classes, File testClasses) throws IOException, InterruptedException;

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
            Checker checker = new Checker(settings, classPath(), sources(), Path.of(settings.get("reports")), getLog()::info);
            Surefire surefire = new Surefire(project, session.getUserProperties());
            checker.setProperties(surefire.systemProperties());
            checker.setJvmOptions(surefire.jvmOptions());
            checker.setModuleFolder(project.getBasedir());
            report(run(checker, classes, testClasses));
        } catch (LaunchException failure) {
            throw new MojoExecutionException(failure.getMessage());
        } catch (IOException | DependencyResolutionRequiredException | DependencyResolutionException failure) {
            throw new MojoExecutionException("cannot run bogorvm", failure);
        } catch (InterruptedException interrupt) {
            Thread.currentThread().interrupt();
            throw new MojoExecutionException("the check was cancelled", interrupt);
        }
    }

    /** Like Surefire, this adds Jupiter's engine for a project that names only its API. */
    private List<File> classPath() throws DependencyResolutionRequiredException, DependencyResolutionException {
        List<File> files = new ArrayList<>(project.getTestClasspathElements().stream().map(File::new).toList());
        Artifact api = project.getArtifactMap().get("org.junit.jupiter:junit-jupiter-api");
        String engine = "org.junit.jupiter:junit-jupiter-engine";
        if (api != null && !project.getArtifactMap().containsKey(engine)) {
            Dependency wanted = new Dependency(new DefaultArtifact(engine + ":" + api.getBaseVersion()), "runtime");
            CollectRequest request = new CollectRequest(wanted, project.getRemoteProjectRepositories());
            repositories.resolveDependencies(session.getRepositorySession(), new DependencyRequest(request, null))
                    .getArtifactResults().forEach(result -> files.add(result.getArtifact().getFile()));
        }
        return files.stream().distinct().toList();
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
