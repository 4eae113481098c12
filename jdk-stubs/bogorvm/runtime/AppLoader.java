package bogorvm.runtime;

import patch.java.lang.ClassLoader_;

/** The loader of every application class. */
public final class AppLoader extends ClassLoader {
    private AppLoader() { }

    /** Mirrors point at the singleton, so it is constructed in place. */
    static AppLoader start() {
        VM.initialise(AppLoader.class);
        AppLoader loader = VM.singleton(AppLoader.class);
        ((ClassLoader_) (Object) loader).$init(null, "app", null);
        return loader;
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (name.startsWith("[")) {
            throw new ClassNotFoundException(name);
        }
        return Class.forName(name, false, this);
    }
}
