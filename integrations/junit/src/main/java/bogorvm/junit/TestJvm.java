package bogorvm.junit;

import bogorvm.launcher.Settings;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import org.junit.jupiter.api.extension.ExtensionContext;

/** What a check takes over from the JVM that runs the tests. */
final class TestJvm {
    private TestJvm() { }

    /** JUnit's configuration parameters, which include system properties; then the Maven plugin's. */
    static Settings settings(ExtensionContext context) {
        Properties defaults = new Properties();
        defaults.setProperty("jdk", System.getProperty("java.home"));
        try (InputStream written = context.getRequiredTestClass().getResourceAsStream("/" + Settings.RESOURCE)) {
            if (written != null) {
                defaults.load(written);
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        return new Settings(
                name -> context.getConfigurationParameter(Settings.PREFIX + name).orElse(defaults.getProperty(name)));
    }

    static File location(Class<?> type) throws URISyntaxException {
        return new File(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    }

    /** Launchers put the test's classes in a loader of their own, on the class path or on the module path. */
    static Set<File> classPath(Class<?> type) throws URISyntaxException {
        Set<File> entries = new LinkedHashSet<>();
        for (ClassLoader loader = type.getClassLoader(); loader != null; loader = loader.getParent()) {
            for (URL url : loader instanceof URLClassLoader known ? known.getURLs() : new URL[0]) {
                if (url.getProtocol().equals("file")) {
                    entries.add(new File(url.toURI()));
                }
            }
        }
        for (String property : List.of("jdk.module.path", "java.class.path")) {
            for (String entry : System.getProperty(property, "").split(File.pathSeparator)) {
                if (!entry.isEmpty()) {
                    entries.add(new File(entry));
                }
            }
        }
        return entries;
    }

    /** Below the build folder that holds the test's classes, else beside them. */
    static Path reports(Settings settings, File classes) {
        if (settings.get("reports") != null) {
            return Path.of(settings.get("reports"), "junit");
        }
        for (Path folder = classes.toPath(); folder != null; folder = folder.getParent()) {
            if (folder.endsWith("classes") && folder.getParent().endsWith("build")) {
                return folder.resolveSibling("reports/bogorvm/junit");
            }
        }
        return classes.toPath().resolveSibling("bogorvm/junit");
    }
}
