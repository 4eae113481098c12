// expect: verified
// why: createDirectories accepts a folder that another thread has made.
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.concurrent.FutureTask;

public class EnsureFolderFixed {
    static boolean ensure(File folder) throws IOException {
        return Files.isDirectory(Files.createDirectories(folder.toPath()));
    }

    public static void main(String[] args) throws Exception {
        File folder = new File("/tmp/cache/pages");
        FutureTask<Boolean> other = new FutureTask<>(() -> ensure(folder));
        new Thread(other).start();
        assert ensure(folder) & other.get();
    }
}
