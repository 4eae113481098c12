import java.io.File;
import java.net.JarURLConnection;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.TreeSet;
import java.util.jar.JarFile;

/** Goes through its class path as libraries do, and prints what it finds. */
public class Scan {
    public static void main(String[] args) throws Exception {
        for (URL url : Collections.list(Scan.class.getClassLoader().getResources("pages"))) {
            TreeSet<String> found = new TreeSet<>();
            if (url.openConnection() instanceof JarURLConnection connection) {
                connection.getJarFile().stream().forEach(entry -> found.add(entry.getName()));
            } else {
                Path folder = Path.of(url.toURI());
                Files.walk(folder).forEach(path -> found.add(folder.relativize(path).toString()));
            }
            System.out.println(url.getProtocol() + " " + found);
        }
        for (URL url : Collections.list(Scan.class.getClassLoader().getResources("pages/a b.txt"))) {
            URL again = url.toURI().toURL();
            System.out.println(new String(again.openStream().readAllBytes(), "UTF-8") + " " + again.equals(url));
            System.out.println(url.getPath().endsWith("/pages/a%20b.txt"));
        }
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
            if (new File(entry).isFile()) {
                try (JarFile jar = new JarFile(entry)) {
                    System.out.println(jar.getInputStream(jar.getEntry("pages/a b.txt")).readAllBytes().length);
                }
            }
        }
        URL source = Scan.class.getProtectionDomain().getCodeSource().getLocation();
        System.out.println(new File(new File(source.toURI()), "Scan.class").isFile() + " " + source.equals(Scan.class.getResource("/")));
    }
}
