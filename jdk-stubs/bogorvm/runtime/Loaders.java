package bogorvm.runtime;

import java.security.ProtectionDomain;
import patch.java.lang.ClassLoader_;

/**
 * What a JVM keeps for each class loader: the classes that it has defined, and those that it has answered with (JVMS 5.3).
 * The VM hands out one lasting object for each loader and name, and reads the first fields of these by position.
 */
public final class Loaders {
    static final int BOOT = 0;
    static final int APPLICATION = 1;

    /** How many numbers have been given to loaders and hidden classes. */
    private static volatile int count;

    private Loaders() { }

    static final class Binding {
        volatile Class<?> type;
        /** What the loader has to answer, because a class of another loader already takes the name for this. */
        volatile Class<?> expected;
        volatile boolean hasFailed;
        /** The thread that last began to define it, until that is over. */
        volatile Thread definer;
    }

    static final class Numbered {
        volatile ClassLoader loader;
    }

    static final class Details {
        /** The key of the redefinition that is in force, or zero. */
        volatile long redefinition;
        /** What retransformation starts from, if that is not the class's first file. */
        volatile byte[] file;
        volatile ProtectionDomain domain;
        volatile Object data;
    }

    static native ClassLoader loaderOf(Class<?> type);

    /** Whether the program has defined it, or the class that it was made for. */
    public static native boolean isDefined(Class<?> type);

    static native Binding binding(int loader, String name);

    static native Details details(Class<?> type);

    private static native Numbered numbered(int number);

    /** Whether the JDK or the class path has the class. */
    private static native boolean isBuiltIn(String name);

    /** The class's own name, its superclass's and its interfaces'. The array must be private to the caller. */
    private static native String[] namesIn(byte[] file);

    private static native Class<?> derive(byte[] file, int loader, Class<?>[] supertypes, int hidden, Class<?> nest);

    /** Throws NoClassDefFoundError, or ends the check because the class path is incomplete. */
    private static native void missing(String name);

    private static synchronized int nextNumber() {
        return APPLICATION + ++count;
    }

    /** Zero for a loader that has no number yet, too. */
    private static int knownNumber(ClassLoader loader) {
        if (loader == null) {
            return BOOT;
        }
        return loader instanceof AppLoader ? APPLICATION : ((ClassLoader_) (Object) loader).$number;
    }

    static int numberOf(ClassLoader loader) {
        if (loader != null && knownNumber(loader) == 0) {
            synchronized (Loaders.class) {
                if (knownNumber(loader) == 0) {
                    int number = nextNumber();
                    numbered(number).loader = loader;
                    ((ClassLoader_) (Object) loader).$number = number;
                }
            }
        }
        return knownNumber(loader);
    }

    static Class<?> findLoaded(ClassLoader loader, String name) {
        int number = knownNumber(loader);
        return number == BOOT && loader != null || name.indexOf('/') >= 0 ? null : binding(number, name).type;
    }

    static Class<?> forName(String element, int dimensions, boolean initialises, ClassLoader loader)
            throws ClassNotFoundException {
        Class<?> type = load(numberOf(loader), element);
        for (int i = 0; i < dimensions; i++) {
            type = type.arrayType();
        }
        if (initialises) {
            VM.initialise(type);
        }
        return type;
    }

    /** For the first two loaders, the VM has looked in the JDK and on the class path already. */
    private static Class<?> load(int number, String name) throws ClassNotFoundException {
        Binding binding = binding(number, name);
        Class<?> found = binding.type;
        if (found != null) {
            return found;
        } else if (number > APPLICATION) {
            ClassLoader loader = numbered(number).loader;
            synchronized (lockOf(loader)) {
                found = binding.type != null ? binding.type : loader.loadClass(name);
                if (found != null && found.getName().equals(name)) {
                    return bind(binding, found, false);
                }
            }
        } else if (number == APPLICATION && (found = binding(BOOT, name).type) != null) {
            return bind(binding, found, false);
        }
        throw new ClassNotFoundException(name);
    }

    /** A JVM holds a loader's monitor while it loads or defines for it, unless the loader is parallel capable. */
    private static Object lockOf(ClassLoader loader) {
        boolean isParallel = knownNumber(loader) <= APPLICATION || loader instanceof PlatformLoader
                || ((ClassLoader_) (Object) loader).parallelLockMap != null;
        return isParallel ? new Object() : loader;
    }

    static Class<?> bind(Binding binding, Class<?> type, boolean defines) {
        synchronized (binding) {
            if (binding.type != null && (defines || binding.type != type)) {
                throw new LinkageError("attempted duplicate class definition for " + type.getName());
            } else if (binding.expected != null && binding.expected != type) {
                throw violation(type);
            }
            binding.type = type;
            return type;
        }
    }

    private static LinkageError violation(Class<?> type) {
        return new LinkageError("loader constraint violation: two loaders differ about " + type.getName());
    }

    /** The VM calls this and the next two where an instruction needs them, and then runs that again. */
    static Class<?> resolve(int number, String name) {
        try {
            return load(number, name);
        } catch (ClassNotFoundException absent) {
            if (number <= APPLICATION) {
                missing(name);
            }
            Library.assume("an instruction whose class was not found asks its loader again the next time");
            throw (Error) new NoClassDefFoundError(name.replace('.', '/')).initCause(absent);
        }
    }

    static void probe(int number, String name) {
        try {
            load(number, name);
        } catch (ClassNotFoundException | LinkageError | RuntimeException absent) {
            binding(number, name).hasFailed = true;
        }
    }

    static void constrain(int number, Class<?> type) {
        Binding binding = binding(number, type.getName());
        synchronized (binding) {
            Class<?> known = binding.type != null ? binding.type : binding.expected;
            if (known != null && known != type) {
                throw violation(type);
            }
            binding.expected = type;
        }
    }

    /** The name may be null. The array must be private to the caller. */
    public static Class<?> define(ClassLoader loader, String name, byte[] file, ProtectionDomain domain) {
        String[] names = namesIn(file);
        int number = numberOf(loader);
        if (name != null && !names[0].equals(name.replace('/', '.'))) {
            throw new NoClassDefFoundError(name.replace('.', '/') + " (wrong name: " + names[0].replace('.', '/') + ")");
        }
        checkName(number, names[0]);
        if (number <= APPLICATION && isBuiltIn(names[0])) {
            throw VM.refuse("the program defines " + names[0] + " in a loader that already has a file for it");
        }
        Binding binding = binding(number, names[0]);
        synchronized (lockOf(loader)) {
            if (binding.definer == Thread.currentThread()) {
                throw new ClassCircularityError(names[0].replace('.', '/'));
            }
            binding.definer = Thread.currentThread();
            try {
                Class<?> type = derive(file, number, supertypes(loader, names), 0, null);
                details(type).domain = domain;
                return bind(binding, type, true);
            } finally {
                binding.definer = null;
            }
        }
    }

    private static void checkName(int number, String name) {
        if (name.startsWith("java.") && number != BOOT) {
            throw new SecurityException("Prohibited package name: " + name.substring(0, name.lastIndexOf('.')));
        } else if (name.startsWith("bogorvm.runtime.") || name.equals("java.lang.Object")) {
            throw VM.refuse("the program defines " + name + ", which is the checker's own");
        }
    }

    private static Class<?>[] supertypes(ClassLoader loader, String[] names) {
        Class<?>[] supertypes = new Class<?>[names.length - 1];
        for (int i = 0; i < supertypes.length; i++) {
            try {
                supertypes[i] = Class.forName(names[i + 1], false, loader);
            } catch (ClassNotFoundException absent) {
                throw (Error) new NoClassDefFoundError(names[i + 1].replace('.', '/')).initCause(absent);
            }
        }
        return supertypes;
    }

    /** For {@code Lookup.defineClass}. */
    public static Class<?> defineBeside(Class<?> neighbour, byte[] file) {
        checkPackage(neighbour, namesIn(file)[0]);
        return define(loaderOf(neighbour), null, file, neighbour.getProtectionDomain());
    }

    public static Class<?> defineHidden(Class<?> neighbour, byte[] file, boolean joinsNest, Object data) {
        String[] names = namesIn(file);
        ClassLoader loader = loaderOf(neighbour);
        int number = numberOf(loader);
        checkPackage(neighbour, names[0]);
        checkName(number, names[0]);
        Class<?> nest = joinsNest ? neighbour.getNestHost() : null;
        Class<?> type = derive(file, number, supertypes(loader, names), nextNumber(), nest);
        details(type).domain = neighbour.getProtectionDomain();
        details(type).data = data;
        return type;
    }

    private static void checkPackage(Class<?> neighbour, String name) {
        if (!name.substring(0, Math.max(0, name.lastIndexOf('.'))).equals(neighbour.getPackageName())) {
            throw new IllegalArgumentException(name + " not in same package as lookup class");
        }
    }

    public static ProtectionDomain domainOf(Class<?> defined) {
        return details(defined).domain;
    }

    public static Object dataOf(Class<?> type) {
        return isDefined(type) ? details(type).data : null;
    }

    /** A loader that has a number is reachable for ever. */
    static void beforeCollection() {
        if (count > 0) {
            Library.assume("no class loader or hidden class is ever unloaded");
        }
    }
}
