package patch.jdk.internal.loader;

import bogorvm.runtime.Packages;
import bogorvm.runtime.PlatformLoader;
import bogorvm.runtime.Resources;
import java.io.InputStream;
import java.net.URL;
import java.util.Enumeration;
import java.util.stream.Stream;

public final class BootLoader_ {
    private BootLoader_() { }

    /** Every module of the JDK names no loader as its own, so this also finds the classes of the platform loader's. */
    public static Class<?> loadClassOrNull(String name) {
        try {
            return PlatformLoader.INSTANCE.loadClass(name);
        } catch (ClassNotFoundException absent) {
            return null;
        }
    }

    public static native Module getUnnamedModule();

    public static boolean hasClassPath() {
        return false;
    }

    public static URL findResource(String name) {
        return Resources.first(name, true);
    }

    public static URL findResource(String module, String name) {
        return Resources.first(name, true);
    }

    public static Enumeration<URL> findResources(String name) {
        return Resources.all(name, true);
    }

    public static InputStream findResourceAsStream(String module, String name) {
        return Resources.openInJdk(name);
    }

    public static Package definePackage(Class<?> member) {
        return Packages.ofJdk(member);
    }

    public static Package getDefinedPackage(String name) {
        return Packages.definedInJdk(name);
    }

    public static Stream<Package> packages() {
        return Packages.definedInJdk();
    }
}
