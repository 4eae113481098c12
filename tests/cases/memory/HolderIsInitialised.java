// expect: verified
// why: Every use of a class comes after its initialiser (JLS 12.4.2), also for a variable that races elsewhere.
public class HolderIsInitialised {
    static class Settings {
        int port;
    }

    static class Holder {
        static Settings settings = new Settings();

        static {
            settings.port = 8080;
        }
    }

    public static void main(String[] args) {
        Settings decoy = new Settings();
        Runnable use = () -> {
            decoy.port++;
            assert Holder.settings.port == 8080;
        };
        new Thread(use).start();
        use.run();
    }
}
