package bogorvm.runtime;

import java.net.URL;
import java.util.Enumeration;
import patch.java.lang.ClassLoader_;

/** The loader of the class path. */
public final class AppLoader extends ClassLoader {
    private AppLoader() { }

    /** Mirrors point at the singleton, so it is constructed in place. Its parent is made when first asked for. */
    static AppLoader start() {
        VM.initialise(AppLoader.class);
        AppLoader loader = VM.singleton(AppLoader.class);
        ((ClassLoader_) (Object) loader).$init(null, "app", null);
        // The JDK's loader is parallel capable, and so does not lock itself for this.
        ((ClassLoader_) (Object) loader).assertionLock = new Object();
        return loader;
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (name.startsWith("[")) {
            throw new ClassNotFoundException(name);
        }
        return Class.forName(name, false, this);
    }

    @Override
    protected URL findResource(String name) {
        return Resources.first(name, false);
    }

    @Override
    protected Enumeration<URL> findResources(String name) {
        return Resources.all(name, false);
    }
}
