// expect: exception java.lang.LinkageError
// why: loadClass takes no lock, so two threads that call it themselves can both define the class
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;

public class LoadedTwiceBug {
    public static class Plugin { }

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

    static void load(ClassLoader loader) {
        try {
            loader.loadClass("LoadedTwiceBug$Plugin");
        } catch (ClassNotFoundException absent) {
            throw new IllegalStateException(absent);
        }
    }

    public static void main(String[] args) throws Exception {
        ClassLoader loader = new Isolating("Plugin");
        Thread other = new Thread(() -> load(loader));
        other.start();
        load(loader);
        other.join();
    }
}
