package bogorvm.maven;

import bogorvm.launcher.Settings;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;

/** Hands the plugin's settings to the ModelCheck tests that Surefire runs. */
@Mojo(name = "prepare", defaultPhase = LifecyclePhase.PROCESS_TEST_CLASSES, threadSafe = true)
public final class PrepareMojo extends SettingsMojo {
    /** Under this key the project holds the settings that its tests get in this build. */
    static final String SETTINGS = PrepareMojo.class.getName();

    @Override
    public void execute() throws MojoExecutionException {
        Path folder = Path.of(project.getBuild().getTestOutputDirectory());
        if (!Files.isDirectory(folder)) {
            return;
        }
        project.setContextValue(SETTINGS, settings(null).toMap());
        Properties properties = new Properties();
        properties.putAll(settings(null).toMap());
        // The file outlasts this build. What was given for this one alone reaches the tests as system properties.
        properties.keySet().removeIf(name -> session.getUserProperties().containsKey(Settings.PREFIX + name));
        try (OutputStream file = Files.newOutputStream(folder.resolve(Settings.RESOURCE))) {
            properties.store(file, "Written by bogorvm:prepare");
        } catch (IOException failure) {
            throw new MojoExecutionException("cannot write " + Settings.RESOURCE + " in " + folder, failure);
        }
    }
}
