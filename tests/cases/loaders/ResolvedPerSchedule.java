// expect: outcomes
// outcome: parent
// outcome: child
// why: what a site resolves to in one schedule must not be kept for another
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;

public class ResolvedPerSchedule {
    static volatile boolean isolates;

    public static class Plugin implements Runnable {
        @Override
        public void run() {
            System.out.print(Part.class.getClassLoader() == Plugin.class.getClassLoader() ? "child" : "parent");
        }
    }

    public static class Part { }

    /** Defines the nested classes that it is given by itself, and leaves the rest to its parent. */
    static class Isolating extends ClassLoader {
        final List<String> own;

        Isolating(String... own) {
            this.own = List.of(own);
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            Class<?> known = findLoadedClass(name);
            if (known != null || !own.contains(name.substring(name.indexOf('$') + 1))) {
                return known != null ? known : super.loadClass(name, resolve);
            }
            return define(name, file(name));
        }

        Class<?> define(String name, byte[] file) {
            return defineClass(name, file, 0, file.length);
        }
    }

    static byte[] file(String name) {
        try (InputStream in = ClassLoader.getSystemResourceAsStream(name + ".class")) {
            return in.readAllBytes();
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }

    public static void main(String[] args) throws Exception {
        ClassLoader loader = new Isolating("Plugin", "Part") {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                return name.endsWith("Part") && !isolates ? getParent().loadClass(name) : super.loadClass(name, resolve);
            }
        };
        Thread plugin = new Thread((Runnable) loader.loadClass("ResolvedPerSchedule$Plugin").getConstructor().newInstance());
        plugin.start();
        isolates = true;
        plugin.join();
    }
}
