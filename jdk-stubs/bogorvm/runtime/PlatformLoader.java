package bogorvm.runtime;

/** Defines no class, as the boot loader has all of the JDK's. */
public final class PlatformLoader extends ClassLoader {
    public static final ClassLoader INSTANCE = new PlatformLoader();

    private PlatformLoader() {
        super("platform", null);
    }
}
