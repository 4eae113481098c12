// expect: assertion
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;

public class LostUpdateInPlugin {
    public static class Plugin implements Runnable {
        public static int count;

        @Override
        public void run() {
            count++;
        }
    }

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
        Class<?> type = new Isolating("Plugin").loadClass("LostUpdateInPlugin$Plugin");
        Runnable plugin = (Runnable) type.getConstructor().newInstance();
        Thread other = new Thread(plugin);
        other.start();
        plugin.run();
        other.join();
        assert type.getField("count").getInt(null) == 2; // <- here
    }
}
