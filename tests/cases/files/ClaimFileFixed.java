// expect: verified
// why: createNewFile looks and creates in one operation.
// flags: --races error
import java.io.File;
import java.io.IOException;
import java.util.concurrent.FutureTask;

public class ClaimFileFixed {
    static boolean claim(File marker) throws IOException {
        return marker.createNewFile();
    }

    public static void main(String[] args) throws Exception {
        File marker = new File("owner");
        FutureTask<Boolean> other = new FutureTask<>(() -> claim(marker));
        new Thread(other).start();
        assert claim(marker) != other.get();
    }
}
