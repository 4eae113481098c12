package patch.jdk.internal.loader;

import bogorvm.runtime.PlatformLoader;
import patch.java.lang.ClassLoader_;

/** The JDK's own loaders need the module system and the host's files. */
public final class ClassLoaders_ {
    static { }

    private ClassLoaders_() { }

    public static ClassLoader platformClassLoader() {
        return PlatformLoader.INSTANCE;
    }

    public static ClassLoader appClassLoader() {
        return ClassLoader_.scl;
    }
}
