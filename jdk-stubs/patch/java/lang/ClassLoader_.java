package patch.java.lang;

import bogorvm.runtime.AppLoader;
import bogorvm.runtime.Assertions;
import bogorvm.runtime.Loaders;
import bogorvm.runtime.Packages;
import bogorvm.runtime.PlatformLoader;
import java.nio.ByteBuffer;
import java.security.ProtectionDomain;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

public final class ClassLoader_ {
    public static ClassLoader scl;

    /** Given by {@link Loaders} when the loader first matters to the VM. */
    public volatile int $number;

    public ConcurrentHashMap<String, Object> parallelLockMap;
    public Object assertionLock;

    private boolean defaultAssertionStatus;
    private Map<String, Boolean> packageAssertionStatus;
    private Map<String, Boolean> classAssertionStatus;
    private ClassLoader parent;
    private ConcurrentHashMap<String, Object> packages;

    private ClassLoader_() { }

    public native void $init(Void unused, String name, ClassLoader parent);

    native Object getClassLoadingLock(String name);

    native Class<?> findLoadedClass(String name);

    native Class<?> findClass(String name) throws ClassNotFoundException;

    static native Class<?> findBootstrapClassOrNull(String name);

    native Package definePackage$original(Class<?> member);

    native void clearAssertionStatus$original();

    public static Class<?> defineClass1(
            ClassLoader loader, String name, byte[] bytes, int offset, int length, ProtectionDomain domain, String source) {
        if (offset < 0 || length < 0 || length > bytes.length - offset) {
            throw new ArrayIndexOutOfBoundsException();
        }
        return Loaders.define(loader, name, Arrays.copyOfRange(bytes, offset, offset + length), domain);
    }

    static Class<?> defineClass2(
            ClassLoader loader, String name, ByteBuffer bytes, int offset, int length, ProtectionDomain domain, String source) {
        byte[] file = new byte[length];
        bytes.get(offset, file);
        return Loaders.define(loader, name, file, domain);
    }

    /** The program runs as with -ea and no other directive. */
    private void initializeJavaAssertionMaps() {
        Assertions.expect();
        classAssertionStatus = new HashMap<>();
        packageAssertionStatus = new HashMap<>();
        defaultAssertionStatus = true;
    }

    public void clearAssertionStatus() {
        Assertions.expect();
        clearAssertionStatus$original();
    }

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
        if ((Object) this instanceof AppLoader && !member.isArray() && !packages.containsKey(member.getPackageName())) {
            packages.putIfAbsent(member.getPackageName(), Packages.newInApplication(member));
        }
        return definePackage$original(member);
    }
}
