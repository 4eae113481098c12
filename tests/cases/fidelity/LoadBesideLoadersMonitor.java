// expect: verified

/** The platform loader does not lock itself while it loads. */
public class LoadBesideLoadersMonitor {
    public static void main(String[] args) throws Exception {
        ClassLoader platform = ClassLoader.getPlatformClassLoader();
        Thread other = new Thread(() -> {
            try {
                assert platform.loadClass("java.sql.Date") == Class.forName("java.sql.Date", false, platform);
            } catch (ClassNotFoundException e) {
                throw new AssertionError(e);
            }
        });
        synchronized (platform) {
            other.start();
            other.join();
        }
    }
}
