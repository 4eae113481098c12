package bogorvm.junit;

import bogorvm.launcher.Checker;
import bogorvm.launcher.Settings;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import org.junit.jupiter.api.extension.ExtensionContext;

/** What a check takes over from the JVM that runs the tests. */
final class TestJvm {
    /** What a JVM and its launcher define by themselves, to describe their release and their machine. */
    private static final List<String> OF_THE_JVM = List.of("""
            file.encoding file.separator ftp.nonProxyHosts http.nonProxyHosts java.class.version java.io.tmpdir
            java.library.path java.runtime.name java.runtime.version java.specification.maintenance.version
            java.specification.name java.specification.vendor java.specification.version java.vendor java.vendor.url
            java.vendor.url.bug java.vendor.version java.version java.version.date java.vm.compressedOopsMode java.vm.info
            java.vm.name java.vm.specification.name java.vm.specification.vendor java.vm.specification.version
            java.vm.vendor java.vm.version jdk.debug jdk.module.main line.separator native.encoding os.arch os.name
            os.version path.separator socksNonProxyHosts stderr.encoding stdin.encoding stdout.encoding
            sun.arch.data.model sun.boot.library.path sun.cpu.endian sun.cpu.isalist sun.io.unicode.encoding
            sun.java.command sun.java.launcher sun.jnu.encoding sun.management.compiler sun.os.patch.level
            sun.stderr.encoding sun.stdout.encoding user.country user.dir user.home user.language user.name user.script
            user.variant""".split("\\s+"));

    private TestJvm() { }

    static List<String> options() {
        return ManagementFactory.getRuntimeMXBean().getInputArguments();
    }

    /** The system properties that the user or the build has set. */
    static Map<Object, Object> properties() {
        Map<Object, Object> properties = new HashMap<>(System.getProperties());
        Set<String> given = Checker.propertiesIn(options()).keySet();
        OF_THE_JVM.stream().filter(name -> !given.contains(name)).forEach(properties::remove);
        return properties;
    }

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
