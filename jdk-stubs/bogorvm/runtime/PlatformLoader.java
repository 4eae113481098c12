package bogorvm.runtime;

/** Finds the JDK's classes that the boot loader does not, although all of them name no loader as theirs. */
public final class PlatformLoader extends ClassLoader {
    public static final ClassLoader INSTANCE = new PlatformLoader();

    private PlatformLoader() {
        super("platform", null);
    }

    /** The JDK's is parallel capable, so it does not lock itself. */
    @Override
    protected Object getClassLoadingLock(String name) {
        return new Object();
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        if (name.startsWith("[")) {
            throw new ClassNotFoundException(name);
        }
        return Class.forName(name, false, null);
    }
}
