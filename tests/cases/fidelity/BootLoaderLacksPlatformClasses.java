// expect: verified

/** java.sql belongs to the platform loader, so a loader whose parent is the bootstrap loader cannot find it. */
public class BootLoaderLacksPlatformClasses {
    public static void main(String[] args) throws Throwable {
        try {
            new ClassLoader(null) { }.loadClass("java.sql.Date");
            assert false;
        } catch (ClassNotFoundException expected) {
            // Only the platform loader has it.
        }
    }
}
