package bogorvm.maven;

import bogorvm.launcher.Checker;
import bogorvm.launcher.LaunchException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.maven.project.MavenProject;
import org.codehaus.plexus.util.cli.CommandLineUtils;
import org.codehaus.plexus.util.xml.Xpp3Dom;

/** What a project's configuration of Surefire would give its tests. */
final class Surefire {
    /** Surefire fills in the first form late, after plugins such as JaCoCo have set the property. */
    private static final Pattern REFERENCE = Pattern.compile("[@$]\\{([^}]+)}");

    private final MavenProject project;
    private final Properties userProperties;
    private final Xpp3Dom configuration;

    Surefire(MavenProject project, Properties userProperties) {
        this.project = project;
        this.userProperties = userProperties;
        // An execution's configuration includes the plugin's.
        Xpp3Dom execution = configurationOf("default-test");
        Xpp3Dom found = execution == null ? configurationOf(null) : execution;
        configuration = found == null ? new Xpp3Dom("configuration") : found;
    }

    private Xpp3Dom configurationOf(String execution) {
        return project.getGoalConfiguration("org.apache.maven.plugins", "maven-surefire-plugin", execution, null);
    }

    /** From each source in Surefire's order, in which later ones take precedence. */
    Properties systemProperties() throws IOException {
        Properties properties = new Properties();
        properties.setProperty("basedir", project.getBasedir().getAbsolutePath());
        properties.putAll(Checker.propertiesIn(jvmOptions()));
        for (Xpp3Dom property : children("systemProperties")) {
            boolean isPair = property.getChild("name") != null;
            properties.put(isPair ? text(property.getChild("name")) : property.getName(),
                    text(isPair ? property.getChild("value") : property));
        }
        String file = parameter("systemPropertiesFile", "surefire.systemPropertiesFile");
        Path path = project.getBasedir().toPath().resolve(file);
        // Surefire only warns of a file that is missing.
        if (Files.isRegularFile(path)) {
            try (InputStream input = Files.newInputStream(path)) {
                properties.load(input);
            }
        }
        children("systemPropertyVariables").forEach(variable -> properties.put(variable.getName(), text(variable)));
        if (!parameter("promoteUserPropertiesToSystemProperties", "").equals("false")) {
            properties.putAll(userProperties);
        }
        return properties;
    }

    List<String> jvmOptions() {
        String line = parameter("argLine", "argLine");
        try {
            return List.of(CommandLineUtils.translateCommandline(line.replaceAll("\\s", " ")));
        } catch (Exception unbalanced) {
            throw new LaunchException("Surefire's argLine cannot be read: " + unbalanced.getMessage());
        }
    }

    /** Its element in the configuration, or else the property that stands for it. */
    private String parameter(String element, String property) {
        Xpp3Dom given = configuration.getChild(element);
        return given == null ? resolve(property(property, "")) : text(given);
    }

    private List<Xpp3Dom> children(String element) {
        Xpp3Dom parent = configuration.getChild(element);
        return parent == null ? List.of() : List.of(parent.getChildren());
    }

    private String text(Xpp3Dom element) {
        return element == null ? "" : resolve(Objects.toString(element.getValue(), ""));
    }

    private String resolve(String text) {
        return REFERENCE.matcher(text).replaceAll(it -> Matcher.quoteReplacement(property(it.group(1), it.group())));
    }

    private String property(String name, String otherwise) {
        return userProperties.getProperty(name, project.getProperties().getProperty(name, otherwise));
    }
}
