// expect: output
// why: Loaders, packages and bundles; names of files and hosts that are never opened.
import java.io.*;
import java.net.*;
import java.nio.file.*;
import java.util.*;

public class LoadersAndNames {
    public static class Messages extends ListResourceBundle {
        @Override
        protected Object[][] getContents() {
            return new Object[][] {{"greeting", "hello"}};
        }
    }

    public static void main(String[] args) throws Exception {
        ClassLoader own = LoadersAndNames.class.getClassLoader();
        System.out.println(own.getName() + " " + own.getParent().getName() + " " + own.getParent().getParent());
        System.out.println((own == ClassLoader.getSystemClassLoader()) + " " + (own.getParent() == ClassLoader.getPlatformClassLoader()));
        ClassLoader child = new ClassLoader(own) { };
        System.out.println(child.loadClass("LoadersAndNames") + " " + own.getParent().loadClass("java.util.List"));
        try {
            own.getParent().loadClass("LoadersAndNames");
        } catch (ClassNotFoundException e) {
            System.out.println("not in the platform: " + e.getMessage());
        }
        System.out.println(List.class.getPackage() + " " + (List.class.getPackage() == Map.class.getPackage()));
        System.out.println(Messages.class.getPackage().getName().isEmpty() + " " + Messages.class.getPackage().getImplementationVersion());
        for (URL url : List.of(child.getResource("LoadersAndNames.class"), Object.class.getResource("Object.class"))) {
            try (DataInputStream in = new DataInputStream(url.toURI().toURL().openStream())) {
                System.out.println(Integer.toHexString(in.readInt()));
            }
        }
        System.out.println(ResourceBundle.getBundle("LoadersAndNames$Messages", Locale.ITALY).getString("greeting"));
        try {
            ResourceBundle.getBundle("absent", Locale.US);
        } catch (MissingResourceException e) {
            System.out.println(e.getMessage());
        }
        Path path = Path.of("/srv", "data", "..", "app.log").normalize();
        System.out.println(path + " " + path.getParent().relativize(path) + " " + new File("a/b.txt").toPath().getFileName() + " " + path.toFile().getName());
        URL url = URI.create("https://example.org:8443/a%20b?q=1").toURL();
        System.out.println(url.getPort() + " " + url.toURI().getPath() + " " + URLEncoder.encode("a&b c", "UTF-8"));
        System.out.println(InetAddress.getByName("192.0.2.1") + " " + InetSocketAddress.createUnresolved("example.org", 80).getPort());
        Runtime runtime = Runtime.getRuntime();
        System.out.println(System.getenv("NO_SUCH_VARIABLE") + " " + (runtime.freeMemory() <= runtime.totalMemory()) + " " + (Runtime.version().feature() >= 17));
    }
}
