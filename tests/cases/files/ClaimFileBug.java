// expect: assertion
// why: both threads can look before either creates.
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.concurrent.FutureTask;

public class ClaimFileBug {
    static boolean claim(File marker) throws IOException {
        if (marker.exists()) {
            return false;
        }
        new FileOutputStream(marker).close();
        return true;
    }

    public static void main(String[] args) throws Exception {
        File marker = new File("owner");
        FutureTask<Boolean> other = new FutureTask<>(() -> claim(marker));
        new Thread(other).start();
        assert claim(marker) != other.get(); // <- here
    }
}
