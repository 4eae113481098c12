package patch.java.lang;

import bogorvm.runtime.AppLoader;
import bogorvm.runtime.Packages;
import bogorvm.runtime.PlatformLoader;
import bogorvm.runtime.VM;
import java.util.concurrent.ConcurrentHashMap;

public final class ClassLoader_ {
    public static ClassLoader scl;

    private ClassLoader parent;
    private ConcurrentHashMap<String, Object> packages;

    private ClassLoader_() { }

    public native void $init(Void unused, String name, ClassLoader parent);

    native Object getClassLoadingLock(String name);

    native Class<?> findLoadedClass(String name);

    native Class<?> findClass(String name) throws ClassNotFoundException;

    static native Class<?> findBootstrapClassOrNull(String name);

    native Package definePackage$original(Class<?> member);

    public ClassLoader getParent() {
        return (Object) this instanceof AppLoader ? PlatformLoader.INSTANCE : parent;
    }

    /** The JDK's version times itself, which would bring the clock into the state. */
    Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        synchronized (getClassLoadingLock(name)) {
            Class<?> known = findLoadedClass(name);
            if (known == null) {
                known = askParent(name);
            }
            return known != null ? known : findClass(name);
        }
    }

    private Class<?> askParent(String name) {
        try {
            return parent == null
                    ? findBootstrapClassOrNull(name)
                    : ((ClassLoader_) (Object) parent).loadClass(name, false);
        } catch (ClassNotFoundException absent) {
            return null;
        }
    }

    Package definePackage(Class<?> member) {
        if (!member.isArray() && VM.isApplicationClass(member) && !packages.containsKey(member.getPackageName())) {
            packages.putIfAbsent(member.getPackageName(), Packages.newInApplication(member));
        }
        return definePackage$original(member);
    }
}
