package bogorvm.launcher;

import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Locale;

/** The command as it comes with these classes, in a jar for each platform. */
final class Artifact {
    private Artifact() { }

    /** As {@code uname -sm} names it, in lower case. */
    static String platform() {
        String system = System.getProperty("os.name").toLowerCase(Locale.ROOT).split(" ")[0].replace("mac", "darwin");
        String machine = System.getProperty("os.arch").replace("amd64", "x86_64");
        return system + "-" + (system.equals("darwin") ? machine.replace("aarch64", "arm64") : machine);
    }

    /** Null if there is none for this platform. Each content is unpacked once, for all of the user's builds. */
    static Path unpack() throws IOException {
        URL packed = Artifact.class.getResource("/bogorvm/binary/" + platform() + "/bogorvm");
        if (packed == null) {
            return null;
        }
        JarURLConnection connection = (JarURLConnection) packed.openConnection();
        // A build's daemon outlives the jar that it would otherwise keep open.
        connection.setUseCaches(false);
        try (InputStream content = connection.getInputStream()) {
            String key = connection.getJarEntry().getSize() + "-" + Long.toHexString(connection.getJarEntry().getCrc());
            Path file = Path.of(System.getProperty("user.home"), ".cache", "bogorvm", key, "bogorvm");
            if (!Files.isExecutable(file)) {
                // Builds that run side by side must never start half a file.
                Path partial = Files.createTempFile(Files.createDirectories(file.getParent()), "bogorvm", ".partial");
                Files.copy(content, partial, StandardCopyOption.REPLACE_EXISTING);
                partial.toFile().setExecutable(true);
                Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
            }
            return file;
        }
    }
}
