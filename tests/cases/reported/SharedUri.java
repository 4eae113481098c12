// expect: verified
// why: A URI is immutable, although it caches its decoded parts without a lock.
// flags: --races error
import java.net.URI;

public class SharedUri {
    public static void main(String[] args) {
        URI uri = URI.create("ftp://a%20b@host/c%20d?e%20f#g%20h");
        Runnable read = () -> {
            assert uri.getPath().equals("/c d") && uri.getQuery().equals("e f") && uri.getFragment().equals("g h");
            assert uri.getUserInfo().equals("a b") && uri.getAuthority().equals("a b@host");
            assert uri.getSchemeSpecificPart().equals("//a b@host/c d?e f");
        };
        new Thread(read).start();
        read.run();
    }
}
